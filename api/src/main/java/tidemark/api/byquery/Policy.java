package tidemark.api.byquery;

import tidemark.api.write.Acknowledgement;
import tidemark.api.write.RefreshPolicy;

/**
 * How a job proceeds.
 *
 * @param maxDocuments the job ends once it has written this many
 * @param writesPerSecond infinite when the job is not throttled
 * @param acknowledgement its refresh is done once, when the job ends
 */
public record Policy(
        long maxDocuments, boolean proceedOnConflict, double writesPerSecond, Acknowledgement acknowledgement) {

    boolean refresh() {
        return acknowledgement.refresh() != RefreshPolicy.NONE;
    }
}
