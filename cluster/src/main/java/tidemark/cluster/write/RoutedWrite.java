package tidemark.cluster.write;

import tidemark.core.catalog.IndexMetadata;
import tidemark.core.log.Operation;
import tidemark.core.shard.ShardId;
import tidemark.core.write.WriteOutcome;

/** A write with its shard, and the version of the index that it is validated against. */
public record RoutedWrite(IndexMetadata index, ShardId shard, Operation operation) {

    public RoutedWrite withIndex(IndexMetadata newer) {
        Operation renewed = new Operation(
                operation.key(), newer.version(), operation.routing(), operation.action(), operation.condition());
        return new RoutedWrite(newer, shard, renewed);
    }

    public WriteResult result(WriteOutcome outcome) {
        return new WriteResult(index.name(), operation.key().id(), outcome);
    }
}
