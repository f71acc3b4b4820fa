package tidemark.search.fetch;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of hits: of a search, of a {@code top_hits} aggregation, or inside another hit.
 *
 * @param total null when the client did not want a count
 * @param maxScore NaN when there is none
 */
public record SearchHits(@Nullable TotalHits total, float maxScore, List<SearchHit> hits) {

    /** Returns the larger of two scores, either of which may be NaN for "absent". */
    public static float maxScore(float one, float other) {
        return Float.isNaN(one) || other > one ? other : one;
    }

    /** Writes the field {@code hits} into an open object. */
    public void writeField(JsonGenerator json, boolean totalAsNumber) throws IOException {
        json.writeFieldName("hits");
        writeTo(json, totalAsNumber);
    }

    public void writeTo(JsonGenerator json, boolean totalAsNumber) throws IOException {
        json.writeStartObject();
        if (totalAsNumber) {
            json.writeNumberField("total", total == null ? -1 : total.value());
        } else if (total != null) {
            json.writeObjectFieldStart("total");
            json.writeNumberField("value", total.value());
            json.writeStringField("relation", total.exact() ? "eq" : "gte");
            json.writeEndObject();
        }
        writeScore(json, "max_score", maxScore);
        json.writeArrayFieldStart("hits");
        for (SearchHit hit : hits) {
            hit.writeTo(json, totalAsNumber);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    static void writeScore(JsonGenerator json, String name, float score) throws IOException {
        if (Float.isNaN(score)) {
            json.writeNullField(name);
        } else {
            json.writeNumberField(name, score);
        }
    }
}
