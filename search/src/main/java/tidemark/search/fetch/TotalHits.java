package tidemark.search.fetch;

/** How many documents matched: exactly, or at least. */
public record TotalHits(long value, boolean exact) {
    public static final TotalHits NONE = new TotalHits(0, true);

    public TotalHits plus(TotalHits other) {
        return new TotalHits(value + other.value, exact && other.exact);
    }

    /** What a client that asked to count up to the limit is told, however far the shards happened to count. */
    public TotalHits cappedAt(long limit) {
        return value > limit ? new TotalHits(limit, false) : this;
    }
}
