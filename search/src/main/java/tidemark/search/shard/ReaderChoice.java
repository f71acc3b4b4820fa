package tidemark.search.shard;

import java.time.Duration;
import tidemark.core.cluster.SearchPreference;
import tidemark.core.error.Failure;

/** Says which view of a shard a call reads: the latest refresh or a pinned snapshot. */
public sealed interface ReaderChoice {

    /**
     * The latest refresh of any suitable copy of the shard.
     *
     * @param patience how long to wait for a copy that can answer
     * @param promised the position that the copy must show, once the shard's owner has been asked for it
     */
    record Latest(SearchPreference preference, Duration patience, long promised) implements ReaderChoice {
        public static final Duration FULL_PATIENCE = Duration.ofSeconds(60);

        public Latest(SearchPreference preference, Duration patience) {
            this(preference, patience, ShardReaders.ANY_POSITION);
        }

        public Latest showing(long position) {
            return new Latest(preference, patience, position);
        }
    }

    /** A snapshot that {@link ShardSearch#pin} has kept, on this node or {@code elsewhere}. */
    record Pinned(long snapshot, boolean elsewhere) implements ReaderChoice {}

    /** No view, because the shard could not be pinned. Every call fails with that reason. */
    record Missed(Failure reason) implements ReaderChoice {}
}
