package tidemark.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import tidemark.bench.client.BenchJson;

/** Reads a user's documents from an NDJSON file, which is gzipped if its name ends in {@code .gz}. */
public final class NdjsonFile {
    private NdjsonFile() {}

    /** Reads the first {@code count} documents, and repeats them if the file has fewer. */
    public static Corpus read(Path file, int count) throws IOException {
        List<byte[]> sources = new ArrayList<>();
        FieldSurvey survey = new FieldSurvey();
        try (InputStream bytes = Files.newInputStream(file);
                BufferedReader lines = new BufferedReader(new InputStreamReader(
                        file.toString().endsWith(".gz") ? new GZIPInputStream(bytes) : bytes, UTF_8.newDecoder()))) {
            int number = 1;
            for (String line = lines.readLine();
                    line != null && sources.size() < count;
                    line = lines.readLine(), number++) {
                if (!line.isBlank()) {
                    sources.add(line.strip().getBytes(UTF_8));
                    survey.add(objectOf(sources.getLast(), "line " + number + " of " + file));
                }
            }
        }
        if (sources.isEmpty()) {
            throw new IllegalArgumentException(file + " holds no documents");
        }
        return new Corpus(
                ImmutableList.copyOf(Iterables.limit(Iterables.cycle(sources), count)),
                survey.mappings(),
                survey.choose());
    }

    private static JsonNode objectOf(byte[] source, String place) {
        try {
            JsonNode document = BenchJson.parse(source);
            if (!document.isObject()) {
                throw new IllegalArgumentException(place + " is not a JSON object");
            }
            return document;
        } catch (UncheckedIOException e) {
            throw new IllegalArgumentException(place + " is not JSON: " + e.getMessage(), e);
        }
    }
}
