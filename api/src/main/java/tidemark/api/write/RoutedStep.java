package tidemark.api.write;

import tidemark.core.catalog.IndexMetadata;
import tidemark.core.log.Operation;
import tidemark.core.log.Step;
import tidemark.core.shard.ShardId;
import tidemark.core.transaction.Plan;

/** A step that has passed the checks at the door, with the index version that it passed them under. */
record RoutedStep(IndexMetadata index, ShardId shard, Step step) {

    static RoutedStep of(RoutedWrite write) {
        return new RoutedStep(write.index(), write.shard(), new Step.Write(write.operation()));
    }

    RoutedStep under(IndexMetadata newer) {
        return step instanceof Step.Write(Operation operation)
                ? of(new RoutedWrite(index, shard, operation).under(newer))
                : new RoutedStep(newer, shard, step);
    }

    Plan.Placed placed() {
        return new Plan.Placed(shard.partition(), step);
    }
}
