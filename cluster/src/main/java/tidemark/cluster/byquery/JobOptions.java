package tidemark.cluster.byquery;

import tidemark.cluster.write.RefreshPolicy;
import tidemark.cluster.write.WriteOptions;

/**
 * How a job proceeds.
 *
 * @param maxDocuments the job ends once it has written this many
 * @param writesPerSecond infinite when the job is not throttled
 * @param acknowledgement its refresh is done once, when the job ends
 */
public record JobOptions(long maxDocuments, Conflicts conflicts, double writesPerSecond, WriteOptions acknowledgement) {

    /** What becomes of a document that has changed since the search. */
    public enum Conflicts {
        ABORT,
        PROCEED,
        /** It is tested against the query again, and handled if it still matches. */
        RECHECK
    }

    boolean refresh() {
        return acknowledgement.refresh() != RefreshPolicy.NONE;
    }
}
