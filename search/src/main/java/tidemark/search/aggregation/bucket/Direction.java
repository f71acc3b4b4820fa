package tidemark.search.aggregation.bucket;

/** The direction of an order, as requests spell it. */
public enum Direction {
    ASC,
    DESC
}
