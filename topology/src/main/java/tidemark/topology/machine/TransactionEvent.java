package tidemark.topology.machine;

import java.util.List;
import java.util.UUID;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Transaction;

/** A step that a command took in a transaction. It affects no answer, and lets searches see transactions whole. */
public sealed interface TransactionEvent {
    /** The transaction now holds its locks, and will write these documents if it commits. */
    record Prepared(Transaction transaction, List<DocumentKey> writes) implements TransactionEvent {}

    /** A prepared transaction has ended. The command's writes are its own if it committed. */
    record Ended(UUID id, boolean committed) implements TransactionEvent {}

    /** The command's writes are those of a transaction that involves no other partition. */
    record CommittedAlone() implements TransactionEvent {}
}
