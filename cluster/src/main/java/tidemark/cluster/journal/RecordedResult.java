package tidemark.cluster.journal;

import tidemark.cluster.transaction.TransactionResult;
import tidemark.cluster.write.WriteResult;
import tidemark.core.error.Failure;

/** The final result of one numbered write or transaction in a {@link Journal}. */
sealed interface RecordedResult {

    record OfWrite(WriteResult result) implements RecordedResult {}

    record OfTransaction(TransactionResult result) implements RecordedResult {}

    /** A transaction failed as a whole, through no fault of any one operation. */
    record Declined(Failure failure) implements RecordedResult {}
}
