package tidemark.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.math.LongMath;
import com.google.common.primitives.Bytes;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayOutputStream;
import java.math.RoundingMode;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import tidemark.bench.client.BenchConnection;
import tidemark.bench.client.BenchJson;
import tidemark.bench.client.Response;
import tidemark.bench.client.TargetServer;
import tidemark.bench.client.WrongAnswer;
import tidemark.bench.data.Corpus;

/** Sends requests to one index, and checks their answers. Each document's id is its number in the corpus. */
public record IndexClient(TargetServer server, String name, Corpus corpus) {
    static final int BULK_DOCUMENTS = 1_000;

    private static final int LOADERS = 4;
    private static final int SAMPLES = 50;

    String path(String rest) {
        return "/" + name + rest;
    }

    /** Returns the body of a request that creates an index, and leaves all else at the server's defaults. */
    public static ObjectNode definition(int shards, int replicas, JsonNode mappings) {
        ObjectNode body = BenchJson.object().set("mappings", mappings);
        body.putObject("settings").put("number_of_shards", shards).put("number_of_replicas", replicas);
        return body;
    }

    /** Creates the index, and waits for its replicas. */
    public void createIndex(int shards, int replicas, JsonNode mappings) {
        server.call("PUT", path(""), definition(shards, replicas, mappings).toString())
                .expect(200);
        if (replicas > 0) {
            server.call("GET", "/_cluster/health/" + name + "?wait_for_status=green&timeout=60s", "")
                    .expect(200);
        }
    }

    /** Deletes an index if it exists. A failure is only reported, so that it does not cost the run its results. */
    public static void deleteIndex(TargetServer server, String name, Consumer<String> progress) {
        try {
            server.call("DELETE", "/" + name + "?ignore_unavailable=true", "").expect(200);
        } catch (RuntimeException e) {
            progress.accept("  " + server + ": " + name + " is left behind: " + WrongAnswer.reasonOf(e));
        }
    }

    void create(BenchConnection connection, long id, String parameters) {
        connection
                .call("PUT", path("/_doc/" + id + parameters), corpus.source(id))
                .expect(201)
                .expect("/_version", 1);
    }

    void get(BenchConnection connection, long id) {
        Response found = connection.call("GET", path("/_doc/" + id), "").expect(200);
        // A source usually comes back byte for byte, and then needs no parsing.
        if (Bytes.indexOf(found.body(), corpus.source(id)) < 0) {
            WrongAnswer.unlessEqual(
                    "the source of " + id,
                    BenchJson.parse(corpus.source(id)),
                    found.json().path("_source"));
        }
    }

    LoadTiming getAtRandom(LoadGenerator load, long count) {
        return load.run((connection, turn) ->
                get(connection, ThreadLocalRandom.current().nextLong(count)));
    }

    /** Writes the ids from {@code from}, inclusive, to {@code to}, exclusive, in one request. */
    void bulk(BenchConnection connection, long from, long to) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (long id = from; id < to; id++) {
            body.writeBytes(("{\"index\":{\"_id\":\"" + id + "\"}}\n").getBytes(UTF_8));
            body.writeBytes(corpus.source(id));
            body.write('\n');
        }
        Response answer =
                connection.call("POST", path("/_bulk"), body.toByteArray()).expect(200);
        if (!answer.at("/errors").equals("false")) {
            throw new WrongAnswer("a bulk request failed: " + answer.json().findPath("error"));
        }
    }

    /** Bulk-loads a range of ids, and returns the documents acknowledged per second. */
    @CanIgnoreReturnValue
    public double load(long from, long to) {
        long requests = LongMath.divide(to - from, BULK_DOCUMENTS, RoundingMode.UP);
        LoadTiming timing = LoadGenerator.of(server, LOADERS, requests).run((connection, turn) -> {
            long first = from + turn.number() * BULK_DOCUMENTS;
            bulk(connection, first, Math.min(to, first + BULK_DOCUMENTS));
        });
        return timing.perSecond(to - from);
    }

    public void expectSearchable(long count) {
        server.call("POST", path("/_refresh"), "").expect(200);
        server.call("GET", path("/_count"), "").expect(200).expect("/count", count);
    }

    /** Counts the documents, and reads a sample of them. */
    void expectStored(long count) {
        expectSearchable(count);
        try (BenchConnection connection = server.connect()) {
            for (long id = count - 1; id >= 0; id -= count / SAMPLES + 1) {
                get(connection, id);
            }
        }
    }
}
