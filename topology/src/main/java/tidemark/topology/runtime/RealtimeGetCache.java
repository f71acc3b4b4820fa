package tidemark.topology.runtime;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.Optional;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.DocumentKey;
import tidemark.core.write.StoredDocument;
import tidemark.topology.state.DocumentTable;
import tidemark.topology.state.Store;

/**
 * Caches the documents that are often read by id, for all of a node's partitions. A partition must read under its read
 * lock and invalidate under its write lock, so that an entry is never stale.
 */
final class RealtimeGetCache {
    private static final int BYTES_PER_ENTRY = 320;

    private record Key(int partition, DocumentKey document) {}

    private final Cache<Key, StoredDocument> documents;
    private volatile boolean isUsed;

    RealtimeGetCache(long maxBytes) {
        documents = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(maxBytes)
                .weigher((Key key, StoredDocument document) -> BYTES_PER_ENTRY
                        + key.document().id().length()
                        + document.source().size())
                .build();
    }

    Optional<StoredDocument> get(int partition, DocumentKey document, DocumentTable table) {
        Key key = new Key(partition, document);
        return Optional.ofNullable(documents.getIfPresent(key)).or(() -> {
            Optional<StoredDocument> stored = table.live(document);
            isUsed = true;
            stored.ifPresent(found -> documents.put(key, found));
            return stored;
        });
    }

    void invalidate(int partition, List<Store.Write> writes) {
        if (isUsed) {
            for (Store.Write write : writes) {
                if (ChangelogFormat.decodeKey(write.key()) instanceof DocumentKey document) {
                    documents.invalidate(new Key(partition, document));
                }
            }
        }
    }

    /** Forgets a partition that this node has lost, and whose later writes it will not see. */
    void invalidateAll(int partition) {
        documents.asMap().keySet().removeIf(key -> key.partition() == partition);
    }
}
