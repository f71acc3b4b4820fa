package tidemark.core.shard;

import java.util.List;

/**
 * Measurements of one shard's Lucene index. Counts of work start from zero when the node starts.
 *
 * @param segments the segments that searches see now
 */
public record ShardStatistics(
        List<Segment> segments,
        long sizeInBytes,
        Work indexed,
        Work deleted,
        Work refreshes,
        Work flushes,
        long uncommittedOperations,
        long uncommittedBytes) {

    public static final ShardStatistics EMPTY =
            new ShardStatistics(List.of(), 0, Work.NONE, Work.NONE, Work.NONE, Work.NONE, 0, 0);

    /** How often something was done, and how long it took in all. */
    public record Work(long count, long nanos) {
        public static final Work NONE = new Work(0, 0);

        public Work plus(Work other) {
            return new Work(count + other.count, nanos + other.nanos);
        }
    }

    /** One Lucene segment. The counts are of Lucene documents, so each nested object counts as one. */
    public record Segment(
            String name,
            int liveDocuments,
            int deletedDocuments,
            long sizeInBytes,
            boolean committed,
            boolean compound,
            String luceneVersion) {}
}
