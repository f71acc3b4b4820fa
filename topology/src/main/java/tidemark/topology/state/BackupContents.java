package tidemark.topology.state;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import tidemark.core.backup.BackupPage;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.IndexDefinition;

/** Which of a partition's entries a backup holds. It holds every kind that is not ruled out here, new ones included. */
public final class BackupContents {
    /** The catalog travels in the manifest. The rest belongs to one log, and would mislead another. */
    private static final List<InternalKey> LEFT_OUT = List.of(
            InternalKey.CATALOG_ENTRY,
            InternalKey.CATALOG_VERSION,
            InternalKey.ANSWER,
            InternalKey.QUEUE_CURSOR,
            InternalKey.RESTORE);

    private final Map<UUID, IndexDefinition> definitions;

    /** Reads the stores only while it is being made. */
    public BackupContents(Stores stores) {
        definitions = Maps.uniqueIndex(new IndexTable(stores).latestDefinitions(), IndexDefinition::index);
    }

    /** These go first, since an indexer needs an index's definition before its documents. */
    public List<BackupPage.Entry> definitions() {
        return definitions.values().stream()
                .map(definition -> new BackupPage.Entry(
                        true,
                        ChangelogFormat.encode(
                                new ChangelogKey.DefinitionKey(definition.index(), definition.version())),
                        ChangelogFormat.encode(definition)))
                .toList();
    }

    /** Whether an entry belongs after the definitions. What is left of a deleted index does not. */
    public boolean includes(BackupPage.Entry entry) {
        if (!entry.ofDocuments()) {
            return isPortable(entry.key());
        }
        return switch (ChangelogFormat.decodeKey(entry.key())) {
            case DocumentKey document -> definitions.containsKey(document.index());
            case ChangelogKey.Retired retired -> true;
            case ChangelogKey.DefinitionKey definition -> false;
            case ChangelogKey.Marker() -> false;
        };
    }

    /** Of the internal store. */
    public static boolean isPortable(byte[] key) {
        return !ProgressTable.isMarker(key) && LEFT_OUT.stream().noneMatch(kind -> kind.isKindOf(key));
    }
}
