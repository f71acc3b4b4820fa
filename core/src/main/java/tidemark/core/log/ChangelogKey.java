package tidemark.core.log;

import java.util.UUID;

/** A key of the documents store, and so of the changelog that indexers read. */
public sealed interface ChangelogKey
        permits DocumentKey, ChangelogKey.DefinitionKey, ChangelogKey.Retired, ChangelogKey.Marker {

    record DefinitionKey(UUID index, long version) implements ChangelogKey {}

    /** The key that records that an index has been deleted. */
    record Retired(UUID index) implements ChangelogKey {}

    /** The key that every command writes last. Its value is the partition's {@link PartitionProgress}. */
    record Marker() implements ChangelogKey {}
}
