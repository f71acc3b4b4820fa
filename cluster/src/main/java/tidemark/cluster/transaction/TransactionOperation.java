package tidemark.cluster.transaction;

import org.jspecify.annotations.Nullable;
import tidemark.cluster.write.WriteRequest;
import tidemark.core.write.WriteCondition;

/** One operation of a transaction, as a client asks for it. */
public sealed interface TransactionOperation {

    record Write(WriteRequest request) implements TransactionOperation {}

    /** Reads a document and checks a condition on it. The source in the result is empty unless it was asked for. */
    record Read(
            String target,
            String id,
            @Nullable String routing,
            WriteCondition condition,
            boolean mustExist,
            boolean returnSource)
            implements TransactionOperation {}
}
