package tidemark.topology.runtime;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.DocumentState;
import tidemark.core.shard.RecentChanges.Change;
import tidemark.core.shard.ShardId;
import tidemark.topology.state.Store;

/**
 * Keeps the document writes of the latest commands of all partitions, up to a total size, so that an indexer
 * need not wait for the changelog. Any thread may call.
 */
final class RecentChangeBuffer {
    private static final int BYTES_PER_OBJECT = 64;

    private record Applied(int partition, long position, List<Store.Write> writes, long bytes) {}

    private final long maxBytes;
    private final Deque<Applied> commands = new ArrayDeque<>();
    private long bytes;

    RecentChangeBuffer(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    synchronized void add(int partition, long position, List<Store.Write> writes) {
        long size = BYTES_PER_OBJECT;
        for (Store.Write write : writes) {
            size += BYTES_PER_OBJECT + write.key().length + (write.value() == null ? 0 : write.value().length);
        }
        commands.add(new Applied(partition, position, writes, size));
        bytes += size;
        while (bytes > maxBytes) {
            bytes -= commands.removeFirst().bytes();
        }
    }

    /**
     * Returns a shard's changes between two positions. It is empty if a command in that range has been evicted, or
     * defined or deleted an index.
     */
    Optional<List<Change>> between(ShardId shard, long after, long upTo) {
        List<Applied> wanted = newestFirst(shard.partition(), after, upTo);
        if (wanted.size() != upTo - after) {
            return Optional.empty();
        }
        List<Change> changes = new ArrayList<>();
        for (Applied command : wanted.reversed()) {
            for (Store.Write write : command.writes()) {
                ChangelogKey key = ChangelogFormat.decodeKey(write.key());
                if (key instanceof DocumentKey document) {
                    if (document.index().equals(shard.index()) && document.shard() == shard.number()) {
                        changes.add(changeOf(document, write));
                    }
                } else if (!(key instanceof ChangelogKey.Marker)) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(changes);
    }

    /**
     * Collects the commands in the range. It takes each position once, because a restarted task adds replayed ones
     * again.
     */
    private synchronized List<Applied> newestFirst(int partition, long after, long upTo) {
        List<Applied> found = new ArrayList<>();
        for (Iterator<Applied> older = commands.descendingIterator();
                older.hasNext() && upTo - found.size() > after; ) {
            Applied command = older.next();
            if (command.partition() == partition && command.position() == upTo - found.size()) {
                found.add(command);
            }
        }
        return found;
    }

    private static Change changeOf(DocumentKey key, Store.Write write) {
        DocumentState state = write.value() == null ? null : ChangelogFormat.decodeDocument(write.value());
        return new Change(key, state instanceof DocumentState.Live live ? live.document() : null);
    }
}
