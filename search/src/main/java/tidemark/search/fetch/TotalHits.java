package tidemark.search.fetch;

/** The number of matching documents, either exact or a lower bound. */
public record TotalHits(long value, boolean exact) {
    public static final TotalHits NONE = new TotalHits(0, true);

    public TotalHits plus(TotalHits other) {
        return new TotalHits(value + other.value, exact && other.exact);
    }

    /** Caps the total at the limit that the client asked to count up to, however far the shards counted. */
    public TotalHits cappedAt(long limit) {
        return value > limit ? new TotalHits(limit, false) : this;
    }
}
