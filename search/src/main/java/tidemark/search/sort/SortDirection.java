package tidemark.search.sort;

/** The direction of a sort, as requests spell it. */
public enum SortDirection {
    ASC,
    DESC
}
