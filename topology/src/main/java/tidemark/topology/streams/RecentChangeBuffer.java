package tidemark.topology.streams;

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

/** The latest commands' writes to the documents stores of all partitions, up to a size. Any thread may call. */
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

    /** Empty if a command in between is no longer here, or changed an index and not just its documents. */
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

    /** Takes each position once: a task that starts again adds those of its replay a second time. */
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
