package tidemark.core.log;

import java.util.UUID;

/** A key of the documents store, and so of the changelog that indexers read. */
public sealed interface ChangelogKey
        permits DocumentKey, ChangelogKey.DefinitionKey, ChangelogKey.Retired, ChangelogKey.Marker {

    record DefinitionKey(UUID index, long version) implements ChangelogKey {}

    /** Present once the index has been deleted. */
    record Retired(UUID index) implements ChangelogKey {}

    /** Written last by every command, with the partition's {@link PartitionProgress}. */
    record Marker() implements ChangelogKey {}
}
