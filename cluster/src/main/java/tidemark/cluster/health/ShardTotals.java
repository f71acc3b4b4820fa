package tidemark.cluster.health;

import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import tidemark.core.shard.ShardStatistics;

/** Adds up the statistics of several shards. */
public record ShardTotals(List<ShardStatistics> shards) {

    public long documents() {
        return sumOfSegments(ShardStatistics.Segment::liveDocuments);
    }

    public long deletedDocuments() {
        return sumOfSegments(ShardStatistics.Segment::deletedDocuments);
    }

    public long segments() {
        return sum(shard -> shard.segments().size());
    }

    public long segmentBytes() {
        return sumOfSegments(ShardStatistics.Segment::sizeInBytes);
    }

    public long sizeInBytes() {
        return sum(ShardStatistics::sizeInBytes);
    }

    public long sum(ToLongFunction<ShardStatistics> figure) {
        return shards.stream().mapToLong(figure).sum();
    }

    public ShardStatistics.Work work(Function<ShardStatistics, ShardStatistics.Work> kind) {
        return shards.stream().map(kind).reduce(ShardStatistics.Work.NONE, ShardStatistics.Work::plus);
    }

    private long sumOfSegments(ToLongFunction<ShardStatistics.Segment> figure) {
        return sum(shard -> shard.segments().stream().mapToLong(figure).sum());
    }
}
