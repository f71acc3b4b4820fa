package tidemark.cluster.exec;

/** The index and id in a Redis key of the form {@code _doc:INDEX:ID}. The index may be an alias. */
public record DocumentName(String index, String id) {}
