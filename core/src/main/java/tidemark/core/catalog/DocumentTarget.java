package tidemark.core.catalog;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.shard.ShardId;

/**
 * The one index that a request for a single document goes to.
 *
 * @param routing the request's routing value, or else the index routing of the alias that it named
 */
public record DocumentTarget(IndexMetadata index, @Nullable String routing) {

    static DocumentTarget through(String aliasName, IndexMetadata index, @Nullable String routing) {
        String fixed = Objects.requireNonNull(index.aliases().get(aliasName)).indexRouting();
        if (fixed != null && routing != null && !routing.equals(fixed)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "Alias [" + aliasName + "] has index routing associated with it [" + fixed
                            + "], and was provided with routing value [" + routing + "], rejecting operation");
        }
        return new DocumentTarget(index, fixed == null ? routing : fixed);
    }

    /** Returns the document's shard. Throws if the mapping requires a routing value and there is none. */
    public ShardId shardFor(String id) {
        if (routing == null && index.mapping().routingRequired()) {
            throw ErrorType.ROUTING_MISSING
                    .failure("routing is required for [" + index.name() + "]/[" + id + "]")
                    .with("index_uuid", index.uuid().toString())
                    .with("index", index.name())
                    .exception();
        }
        return index.shardFor(id, routing);
    }
}
