package tidemark.api.rest.indices;

/** How far down a report goes, as the {@code level} parameter says. */
public enum ReportLevel {
    CLUSTER,
    INDICES,
    SHARDS
}
