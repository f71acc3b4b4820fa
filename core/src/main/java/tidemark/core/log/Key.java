package tidemark.core.log;

import java.util.UUID;

/** A key of the documents store, and so of the changelog that indexers read. */
public sealed interface Key permits DocumentKey, Key.DefinitionKey, Key.Retired, Key.Marker {

    record DefinitionKey(UUID index, long version) implements Key {}

    /** Present once the index has been deleted. */
    record Retired(UUID index) implements Key {}

    /** Written last by every command, with the partition's {@link Progress}. */
    record Marker() implements Key {}
}
