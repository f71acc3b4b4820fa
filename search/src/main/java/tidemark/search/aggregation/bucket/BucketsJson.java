package tidemark.search.aggregation.bucket;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.Supplier;
import tidemark.core.json.Json;
import tidemark.search.aggregation.tree.ReduceContext;

/** Builds the {@code buckets} of a response: an array, or an object if the request says {@code keyed}. */
final class BucketsJson {
    private final ObjectNode body;
    private final boolean keyed;
    private final ReduceContext reduceContext;

    BucketsJson(ObjectNode body, boolean keyed, ReduceContext reduceContext) {
        this.reduceContext = reduceContext;
        this.body = body;
        this.keyed = keyed;
        body.set("buckets", keyed ? Json.object() : Json.array());
    }

    /** Adds a bucket. The name is used only if the buckets are keyed. */
    ObjectNode add(Supplier<String> name) {
        return keyed
                ? ((ObjectNode) body.get("buckets")).putObject(name.get())
                : ((ArrayNode) body.get("buckets")).addObject();
    }

    /** Adds a bucket under its name if the buckets are keyed, and otherwise with the name as its {@code key}. */
    ObjectNode addNamed(String name) {
        reduceContext.chargeName(name);
        ObjectNode bucket = add(() -> name);
        return keyed ? bucket : bucket.put("key", name);
    }
}
