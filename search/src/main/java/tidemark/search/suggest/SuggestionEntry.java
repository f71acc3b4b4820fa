package tidemark.search.suggest;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A stretch of the text, and what is offered for it.
 *
 * @param known whether the shard has this very word, for the term suggester
 */
public record SuggestionEntry(Stretch stretch, boolean known, List<? extends SuggestionOption> options) {
    /** The text as analyzed, and where it stands in the text as sent. */
    public record Stretch(String text, int offset, int length) {}

    static <T extends SuggestionOption> Stream<T> options(List<SuggestionEntry> entries, Class<T> type) {
        return entries.stream().flatMap(entry -> entry.options().stream()).map(type::cast);
    }

    void writeTo(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("text", stretch.text());
        json.writeNumberField("offset", stretch.offset());
        json.writeNumberField("length", stretch.length());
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
