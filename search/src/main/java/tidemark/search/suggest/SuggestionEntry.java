package tidemark.search.suggest;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A part of the suggest text, and the options suggested for it.
 *
 * @param known whether the shard contains this exact word; used by the term suggester
 */
public record SuggestionEntry(TextSpan span, boolean known, List<? extends SuggestionOption> options) {
    private static final int OVERHEAD = 128;

    /** The analyzed text, and its position in the original text. */
    public record TextSpan(String text, int offset, int length) {}

    static <T extends SuggestionOption> Stream<T> options(List<SuggestionEntry> entries, Class<T> type) {
        return entries.stream().flatMap(entry -> entry.options().stream()).map(type::cast);
    }

    long heapBytes() {
        return OVERHEAD
                + 2L * span.text().length()
                + options.stream().mapToLong(SuggestionOption::heapBytes).sum();
    }

    void writeTo(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("text", span.text());
        json.writeNumberField("offset", span.offset());
        json.writeNumberField("length", span.length());
        json.writeArrayFieldStart("options");
        for (SuggestionOption option : options) {
            json.writeStartObject();
            json.writeStringField("text", option.text());
            option.writeDetails(json);
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }
}
