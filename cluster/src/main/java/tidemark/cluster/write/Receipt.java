package tidemark.cluster.write;

import tidemark.core.error.Failure;

/** What became of one numbered part of the work that a {@link Journal} covers. It never changes. */
sealed interface Receipt {

    record OfWrite(WriteResult result) implements Receipt {}

    record OfTransaction(TransactionResult result) implements Receipt {}

    /** A transaction failed as a whole, through no fault of any one operation. */
    record Declined(Failure failure) implements Receipt {}
}
