package tidemark.api.rest.documents;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tidemark.api.http.ErrorBodies;
import tidemark.api.http.Method;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.api.read.ReadResult;
import tidemark.api.write.Acknowledgement;
import tidemark.api.write.CatalogService;
import tidemark.api.write.RefreshPolicy;
import tidemark.api.write.TransactionOperation;
import tidemark.api.write.TransactionResult;
import tidemark.api.write.TransactionService;
import tidemark.api.write.WriteResult;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.Spelling;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.SourceFilter;
import tidemark.core.log.StepResult;
import tidemark.core.write.Outcome;
import tidemark.core.write.StoredDocument;

/** {@code POST /_transaction}. */
public final class TransactionRoutes {
    /** The body is held as it came, cut into operations, cut into documents, and in a command. */
    private static final int HEAP_PER_BODY_BYTE = 4;

    private final TransactionService transactions;
    private final OperationParser parser = new OperationParser();
    private final WriteReplies replies;

    public TransactionRoutes(TransactionService transactions, CatalogService catalogs) {
        this.transactions = transactions;
        this.replies = new WriteReplies(catalogs);
    }

    public List<Route> routes() {
        return List.of(Route.on(Method.POST)
                .at("/_transaction")
                .params(AcknowledgementParams.NAMES)
                .requiredBody()
                .to(this::answer));
    }

    private Reply answer(Request request) {
        Acknowledgement wanted = AcknowledgementParams.parse(request.params());
        List<ParsedOperation> parsed = new ArrayList<>();
        for (byte[] operation : operationsOf(request)) {
            try {
                parsed.add(parser.parse(operation));
            } catch (TidemarkException refusal) {
                return rolledBack(parsed.size(), refusal.failure());
            }
        }
        List<TransactionOperation> operations =
                parsed.stream().map(ParsedOperation::operation).toList();
        return switch (transactions.run(operations, wanted)) {
            case TransactionResult.RolledBack(int operation, Failure failure) -> rolledBack(operation, failure);
            case TransactionResult.Committed(List<TransactionResult.Item> items) ->
                Reply.ok(json -> {
                    json.writeStartObject();
                    json.writeBooleanField("committed", true);
                    json.writeArrayFieldStart("items");
                    for (int i = 0; i < items.size(); i++) {
                        writeItem(json, parsed.get(i), items.get(i), wanted.refresh());
                    }
                    json.writeEndArray();
                    json.writeEndObject();
                });
        };
    }

    private static List<byte[]> operationsOf(Request request) {
        byte[] body = request.body();
        if (body.length > TransactionService.MAX_BYTES) {
            throw ErrorType.CONTENT_TOO_LONG.exception(
                    "the transaction has " + body.length + " bytes, but the limit is " + TransactionService.MAX_BYTES);
        }
        request.reserve((long) body.length * HEAP_PER_BODY_BYTE);
        request.reserveTree(0, body.length);
        Map<String, byte[]> fields = RawJson.fields(body, "transaction");
        byte[] listed = fields.remove("operations");
        if (!fields.isEmpty()) {
            String unknown = fields.keySet().iterator().next();
            throw ErrorType.X_CONTENT_PARSE.exception(
                    "[transaction] unknown field [" + unknown + "]" + Spelling.hint(unknown, List.of("operations")));
        }
        List<byte[]> operations =
                listed == null ? List.of() : RawJson.elements(listed, "operations", TransactionService.MAX_OPERATIONS);
        if (operations.isEmpty()) {
            throw ErrorType.invalid("a transaction needs at least one of [operations]");
        }
        return operations;
    }

    private static Reply rolledBack(int operation, Failure failure) {
        ObjectNode body = ErrorBodies.body(failure).put("committed", false).put("failed_operation", operation);
        return Reply.json(failure.status(), body);
    }

    private void writeItem(
            JsonGenerator json, ParsedOperation asked, TransactionResult.Item item, RefreshPolicy refresh)
            throws IOException {
        json.writeStartObject();
        json.writeObjectFieldStart(asked.name());
        if (item.result() instanceof StepResult.Written(Outcome.Done done)) {
            WriteResult result = new WriteResult(item.index().name(), item.id(), done);
            replies.writeFields(json, result, done, asked.returned().orElse(SourceFilter.NONE), refresh);
            json.writeNumberField("status", WriteReplies.status(done));
        } else if (item.result() instanceof StepResult.Found(StoredDocument document)) {
            new DocumentView(asked.returned(), List.of())
                    .writeFields(
                            json, new ReadResult(item.index(), item.id(), Optional.ofNullable(document), Map.of()));
            if (asked.name().equals("check")) {
                json.writeStringField("result", "noop");
                json.writeNumberField("status", 200);
            }
        }
        json.writeEndObject();
        json.writeEndObject();
    }
}
