package tidemark.topology.machine;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import tidemark.core.catalog.IndexMetadata;
import tidemark.topology.state.IndexTable;

/**
 * Keeps the latest stored definition of each index in parsed form. A version never changes, so none goes stale. Any
 * thread may call.
 */
final class IndexMetadataCache {
    private final Map<UUID, IndexMetadata> parsed = new ConcurrentHashMap<>();

    IndexMetadata get(UUID index, long version, IndexTable stored) {
        IndexMetadata known = parsed.get(index);
        if (known == null || known.version() != version) {
            known = IndexMetadata.fromDefinition(stored.definition(index, version));
            parsed.put(index, known);
        }
        return known;
    }

    void forget(UUID index) {
        parsed.remove(index);
    }
}
