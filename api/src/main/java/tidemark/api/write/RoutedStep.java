package tidemark.api.write;

import java.util.function.Function;
import tidemark.core.catalog.DocumentTarget;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.keys.DocumentVerb;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Operation;
import tidemark.core.log.Step;
import tidemark.core.shard.ShardId;
import tidemark.core.transaction.Plan;
import tidemark.core.write.Action;

/** A step that has passed the checks at the door, with the index version that it passed them under. */
record RoutedStep(IndexMetadata index, ShardId shard, Step step) {

    static RoutedStep of(RoutedWrite write) {
        return new RoutedStep(write.index(), write.shard(), new Step.Write(write.operation()));
    }

    static RoutedStep on(DocumentTarget target, String id, Function<DocumentKey, Step> step) {
        ShardId shard = target.shardFor(id);
        return new RoutedStep(target.index(), shard, step.apply(new DocumentKey(shard.index(), shard.number(), id)));
    }

    RoutedStep under(IndexMetadata newer) {
        if (step instanceof Step.Write(Operation operation)) {
            return of(new RoutedWrite(index, shard, operation).under(newer));
        }
        Step renewed = step instanceof Step.Redis redis
                ? new Step.Redis(redis.key(), newer.version(), redis.routing(), redis.command())
                : step;
        return new RoutedStep(newer, shard, renewed);
    }

    boolean onlyDeletes() {
        return switch (step) {
            case Step.Write write -> write.operation().action() instanceof Action.Delete;
            case Step.Redis redis -> redis.command().verb() == DocumentVerb.DEL;
            default -> false;
        };
    }

    Plan.Placed placed() {
        return new Plan.Placed(shard.partition(), step);
    }
}
