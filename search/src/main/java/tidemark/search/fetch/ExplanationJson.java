package tidemark.search.fetch;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.lucene.search.Explanation;
import tidemark.core.json.Json;

/** Converts Lucene's explanation of a score to Elasticsearch's JSON format. */
public final class ExplanationJson {
    private ExplanationJson() {}

    public static ObjectNode toJson(Explanation explanation) {
        ObjectNode json = Json.object();
        json.set("value", Json.tree(explanation.getValue()));
        ArrayNode details =
                json.put("description", explanation.getDescription()).putArray("details");
        for (Explanation detail : explanation.getDetails()) {
            details.add(toJson(detail));
        }
        return json;
    }
}
