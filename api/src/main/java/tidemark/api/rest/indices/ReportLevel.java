package tidemark.api.rest.indices;

/** The level of detail that the {@code level} parameter asks for. */
public enum ReportLevel {
    CLUSTER,
    INDICES,
    SHARDS
}
