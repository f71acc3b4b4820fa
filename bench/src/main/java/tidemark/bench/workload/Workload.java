package tidemark.bench.workload;

import com.google.common.base.Ascii;

/** The table of workloads. docs/operations/benchmark.md describes each. */
public enum Workload {
    WRITE_1,
    WRITE_32,
    BULK,
    VISIBLE,
    GET_32,
    CAS_HOT,
    UPDATE_HOT,
    SEARCH,
    SEARCH_INDEXING,
    TRANSACTIONS,
    EVENTS,
    SCALE,
    SOAK;

    /** Does the setup that is not timed. */
    public Round prepare(Site site) {
        return switch (this) {
            case WRITE_1 -> round -> Writes.single(site, 1).latencies("");
            case WRITE_32 -> round -> Writes.single(site, 32).rateAndTail("writes");
            case BULK -> round -> Writes.bulk(site);
            case VISIBLE -> round -> Writes.visible(site).latencies("");
            case GET_32 -> new Gets(site);
            case CAS_HOT -> round -> HotCounters.compareAndSet(site).rateAndTail("commits");
            case UPDATE_HOT -> round -> HotCounters.script(site).rateAndTail("commits");
            case SEARCH -> new Searching(site)::alone;
            case SEARCH_INDEXING -> new Searching(site)::whileIndexing;
            case TRANSACTIONS -> new Transfers(site);
            case EVENTS -> new Events(site);
            case SCALE -> new Scale(site);
            case SOAK -> new Soak(site);
        };
    }

    /** Returns whether this is a long workload, which runs only when it is named, and then only once. */
    public boolean isLong() {
        return this == SCALE || this == SOAK;
    }

    @Override
    public String toString() {
        return Ascii.toLowerCase(name()).replace('_', '-');
    }
}
