package tidemark.cluster.exec;

/** What the Redis key {@code _doc:INDEX:ID} names. The index may be an alias. */
public record DocumentName(String index, String id) {}
