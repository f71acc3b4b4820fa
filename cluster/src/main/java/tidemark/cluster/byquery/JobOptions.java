package tidemark.cluster.byquery;

import tidemark.cluster.write.RefreshPolicy;
import tidemark.cluster.write.WriteOptions;

/**
 * The options of a by-query job.
 *
 * @param maxDocuments the job ends once it has written this many
 * @param writesPerSecond infinite when the job is not throttled
 * @param acknowledgement the options of the job's writes; a refresh is done only once, when the job ends
 */
public record JobOptions(long maxDocuments, Conflicts conflicts, double writesPerSecond, WriteOptions acknowledgement) {

    /** Says what to do with a document that has changed since the search. */
    public enum Conflicts {
        ABORT,
        PROCEED,
        /** The document is tested against the query again, and handled if it still matches. */
        RECHECK
    }

    boolean refresh() {
        return acknowledgement.refresh() != RefreshPolicy.NONE;
    }
}
