package tidemark.search.aggregation.bucket;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.Supplier;
import tidemark.core.json.Json;
import tidemark.search.aggregation.tree.ReduceContext;

/** The {@code buckets} of an answer: an array, or with {@code keyed} an object. */
final class BucketsJson {
    private final ObjectNode body;
    private final boolean keyed;
    private final ReduceContext reduction;

    BucketsJson(ObjectNode body, boolean keyed, ReduceContext reduction) {
        this.reduction = reduction;
        this.body = body;
        this.keyed = keyed;
        body.set("buckets", keyed ? Json.object() : Json.array());
    }

    /** Adds a bucket, which goes under the name only if the list is keyed. */
    ObjectNode add(Supplier<String> name) {
        return keyed
                ? ((ObjectNode) body.get("buckets")).putObject(name.get())
                : ((ArrayNode) body.get("buckets")).addObject();
    }

    /** Adds a bucket that carries its name as {@code key} unless it stands under it. */
    ObjectNode addNamed(String name) {
        reduction.chargeName(name);
        ObjectNode bucket = add(() -> name);
        return keyed ? bucket : bucket.put("key", name);
    }
}
