package tidemark.api.rest.documents;

import java.util.Optional;
import tidemark.cluster.transaction.TransactionOperation;
import tidemark.core.json.SourceFilter;

/**
 * One operation of a transaction, and what its item in the reply needs.
 *
 * @param name the verb that the item stands under
 * @param returned what a get or an update shows of its document, if the operation says
 */
public record ParsedOperation(String name, TransactionOperation operation, Optional<SourceFilter> returned) {}
