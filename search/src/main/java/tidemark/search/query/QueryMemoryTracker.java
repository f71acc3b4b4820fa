package tidemark.search.query;

/**
 * Keeps count of the memory that one request's queries take on one shard. Lucene counts clauses only once a query is
 * whole, and by then a short request may have multiplied fields by terms by clauses. For one thread.
 */
final class QueryMemoryTracker {
    private static final int MAX_MEGABYTES = 32;

    /** About what a term costs until the search ends, with its weight and its readers. */
    private static final int TERM_BYTES = 1024;

    private final Runnable checkTime;
    private long bytes;

    /** Every term and automaton is counted here as it is made, so this is also where building a query can be stopped. */
    QueryMemoryTracker(Runnable checkTime) {
        this.checkTime = checkTime;
    }

    void addTerms(int count) {
        addBytes((long) count * TERM_BYTES);
    }

    void addBytes(long more) {
        checkTime.run();
        bytes += more;
        if (bytes > (long) MAX_MEGABYTES << 20) {
            throw QueryFailures.limit(
                    "too many clauses or too large patterns: the query would take over [" + MAX_MEGABYTES + "mb]");
        }
    }
}
