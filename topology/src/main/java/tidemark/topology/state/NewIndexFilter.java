package tidemark.topology.state;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;

/**
 * Skips lookups of ids that a newly created index cannot contain, using a Bloom filter. Such lookups take a third of a
 * stream thread's time during a first bulk load, because RocksDB's Java binding throws a C++ exception for each miss.
 *
 * <p>The filter covers only the indices whose every write it has seen, and drops them all once it is full. All puts
 * must go through it. Gets may run concurrently with each other, but not with a put.
 */
public final class NewIndexFilter implements Store {
    /** At this rate an id takes less than a byte. */
    private static final double FALSE_POSITIVES = 0.05;

    private final Store documents;
    private final long capacity;
    private final Set<UUID> known = new HashSet<>();
    private @Nullable BloomFilter<byte[]> written;
    private long size;

    /**
     * Wraps the documents store.
     *
     * @param capacity the most ids that the filter holds, which is also about its size in bytes
     */
    public NewIndexFilter(Store documents, long capacity) {
        this.documents = documents;
        this.capacity = capacity;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        return written != null && isOfAKnownIndex(key) && !written.mightContain(key) ? null : documents.get(key);
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        if (ChangelogFormat.indexOfDocument(key).isEmpty()) {
            notice(ChangelogFormat.decodeKey(key));
        } else if (written != null && isOfAKnownIndex(key) && written.put(key) && ++size >= capacity) {
            forgetAll();
        }
        documents.put(key, value);
    }

    @Override
    public List<Entry> scan(byte[] prefix, byte[] from, ScanLimit limit) {
        return documents.scan(prefix, from, limit);
    }

    private void notice(ChangelogKey key) {
        if (key instanceof ChangelogKey.DefinitionKey definition && hasNoEntries(definition.index())) {
            known.add(definition.index());
            if (written == null) {
                written = BloomFilter.create(Funnels.byteArrayFunnel(), capacity, FALSE_POSITIVES);
            }
        } else if (key instanceof ChangelogKey.Retired(UUID index) && known.remove(index) && known.isEmpty()) {
            forgetAll();
        }
    }

    private boolean isOfAKnownIndex(byte[] key) {
        return ChangelogFormat.indexOfDocument(key).filter(known::contains).isPresent();
    }

    private boolean hasNoEntries(UUID index) {
        byte[] prefix = ChangelogFormat.indexPrefix(index);
        return documents.scan(prefix, prefix, ScanLimit.FIRST).isEmpty();
    }

    private void forgetAll() {
        known.clear();
        written = null;
        size = 0;
    }
}
