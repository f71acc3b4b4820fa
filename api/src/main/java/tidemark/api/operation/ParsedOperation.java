package tidemark.api.operation;

import java.util.Optional;
import tidemark.cluster.transaction.TransactionOperation;
import tidemark.core.json.SourceFilter;

/**
 * One parsed operation, with what is needed to render its result.
 *
 * @param name the verb under which the reply lists the result
 * @param returned the source filter of a get or an update, if the operation has one
 */
public record ParsedOperation(String name, TransactionOperation operation, Optional<SourceFilter> returned) {}
