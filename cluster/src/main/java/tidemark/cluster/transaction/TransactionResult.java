package tidemark.cluster.transaction;

import java.util.List;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.error.Failure;
import tidemark.core.log.StepResult;

/** The result of a transaction: it was either committed or rolled back. */
public sealed interface TransactionResult {

    /** The transaction was applied. There is an item for each operation, in order. */
    record Committed(List<Item> items) implements TransactionResult {}

    /** No document changed, because the operation at this position failed. */
    record RolledBack(int operation, Failure failure) implements TransactionResult {}

    record Item(IndexMetadata index, String id, StepResult result) {}
}
