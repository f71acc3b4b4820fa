package tidemark.api.rest.documents;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tidemark.api.http.HttpMethod;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.api.idempotency.ResumableHandler;
import tidemark.api.operation.OperationParser;
import tidemark.api.operation.OperationReplies;
import tidemark.api.operation.ParsedOperation;
import tidemark.api.operation.RawJson;
import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.journal.Journal;
import tidemark.cluster.transaction.TransactionOperation;
import tidemark.cluster.transaction.TransactionResult;
import tidemark.cluster.transaction.TransactionService;
import tidemark.cluster.write.WriteOptions;
import tidemark.core.access.IndexPrivilege;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;

/** The route {@code POST /_transaction}. */
public final class TransactionRoutes {
    /** The body is held four times: as received, split into operations, split into documents, and in a command. */
    private static final int HEAP_PER_BODY_BYTE = 4;

    private final TransactionService transactions;
    private final OperationParser parser;
    private final OperationReplies replies;

    public TransactionRoutes(TransactionService transactions, CatalogService catalogs) {
        this.parser = new OperationParser(catalogs::current);
        this.transactions = transactions;
        this.replies = new OperationReplies(catalogs);
    }

    public List<Route> routes() {
        return List.of(Route.on(HttpMethod.POST)
                .at("/_transaction")
                .params(WriteOptionsParser.NAMES)
                .requiredBody()
                .checksEachIndex(IndexPrivilege.READ, IndexPrivilege.CREATE_DOC, IndexPrivilege.DELETE)
                .to(new ResumableHandler(this::answer)));
    }

    private Reply answer(Request request, Optional<Journal> journal) {
        WriteOptions options = WriteOptionsParser.parse(request);
        List<ParsedOperation> parsed = new ArrayList<>();
        for (byte[] operation : operationsOf(request)) {
            try {
                parsed.add(parser.parse(operation));
            } catch (TidemarkException refusal) {
                return OperationReplies.rolledBack(parsed.size(), refusal.failure());
            }
        }
        List<TransactionOperation> operations =
                parsed.stream().map(ParsedOperation::operation).toList();
        TransactionResult result = journal.isPresent()
                ? journal.get().transact(0, operations, options)
                : transactions.run(operations, options);
        return replies.ofTransaction(parsed, result, options.refresh());
    }

    private static List<byte[]> operationsOf(Request request) {
        byte[] body = request.body();
        if (body.length > TransactionService.MAX_BYTES) {
            throw ErrorType.CONTENT_TOO_LONG.exception(
                    "the transaction has " + body.length + " bytes, but the limit is " + TransactionService.MAX_BYTES);
        }
        request.reserve((long) body.length * HEAP_PER_BODY_BYTE);
        request.reserveTree(0, body.length);
        return OperationParser.operationsOf(RawJson.fields(body, "transaction"));
    }
}
