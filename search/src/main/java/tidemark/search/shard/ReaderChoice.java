package tidemark.search.shard;

import java.time.Duration;
import tidemark.core.cluster.SearchPreference;
import tidemark.core.error.Failure;

/** Says which view of a shard a call reads: the latest refresh or a pinned snapshot. */
public sealed interface ReaderChoice {

    /**
     * The latest refresh of any suitable copy of the shard.
     *
     * @param timeout how long to wait for a copy that can answer
     * @param minPosition the position that the copy must show, once the shard's owner has been asked for it
     */
    record Latest(SearchPreference preference, Duration timeout, long minPosition) implements ReaderChoice {
        public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

        public Latest(SearchPreference preference, Duration timeout) {
            this(preference, timeout, ShardReaders.ANY_POSITION);
        }

        public Latest showing(long position) {
            return new Latest(preference, timeout, position);
        }
    }

    /**
     * A snapshot that {@link ShardSearch#pin} has kept, on this node or {@code elsewhere}, with its {@link
     * ShardReader#position}.
     */
    record Pinned(long snapshot, boolean elsewhere, long position) implements ReaderChoice {}

    /** No view, because the shard could not be pinned. Every call fails with that reason. */
    record Missed(Failure reason) implements ReaderChoice {}
}
