package tidemark.search.sort;

/** The direction of an order, as requests spell it. */
public enum SortDirection {
    ASC,
    DESC
}
