package tidemark.topology.machine;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import tidemark.core.catalog.IndexMetadata;
import tidemark.topology.state.IndexTable;

/**
 * Caches the parsed definition of each index. The content of a version never changes, so a lookup by version is never
 * stale. Any thread may call.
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
