package tidemark.core.log;

import java.util.UUID;

/** One version of an index's name, settings and mapping, in the JSON that the catalog stores. */
public record IndexDefinition(UUID index, long version, byte[] json) {}
