package tidemark.api.operation;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tidemark.api.http.ErrorBodies;
import tidemark.api.http.Reply;
import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.read.ReadResult;
import tidemark.cluster.transaction.TransactionResult;
import tidemark.cluster.write.RefreshPolicy;
import tidemark.cluster.write.WriteResult;
import tidemark.core.error.Failure;
import tidemark.core.json.SourceFilter;
import tidemark.core.log.StepResult;
import tidemark.core.write.StoredDocument;
import tidemark.core.write.WriteOutcome;

/** Renders the results of operations, either those of a transaction or a single one. */
public final class OperationReplies {
    private final WriteReplies writes;

    public OperationReplies(CatalogService catalogs) {
        this.writes = new WriteReplies(catalogs);
    }

    public static Reply rolledBack(int operation, Failure failure) {
        ObjectNode body = ErrorBodies.body(failure).put("committed", false).put("failed_operation", operation);
        return Reply.json(failure.status(), body);
    }

    public Reply ofTransaction(List<ParsedOperation> parsed, TransactionResult result, RefreshPolicy refresh) {
        return switch (result) {
            case TransactionResult.RolledBack(int operation, Failure failure) -> rolledBack(operation, failure);
            case TransactionResult.Committed(List<TransactionResult.Item> items) ->
                Reply.ok(json -> {
                    json.writeStartObject();
                    json.writeBooleanField("committed", true);
                    json.writeArrayFieldStart("items");
                    for (int i = 0; i < items.size(); i++) {
                        json.writeStartObject();
                        json.writeFieldName(parsed.get(i).name());
                        writeItem(json, parsed.get(i), items.get(i), refresh);
                        json.writeEndObject();
                    }
                    json.writeEndArray();
                    json.writeEndObject();
                });
        };
    }

    /** Renders a single write as its REST route does. */
    public Reply ofWrite(ParsedOperation parsed, WriteResult result) {
        return switch (result.outcome()) {
            case WriteOutcome.Failed(Failure failure) -> Reply.error(failure);
            case WriteOutcome.Done done ->
                writes.reply(result, done, parsed.returned().orElse(SourceFilter.NONE), RefreshPolicy.NONE);
        };
    }

    /** Renders a get or a check that ran as a transaction of its own. A get is rendered as its REST route does. */
    public Reply ofRead(ParsedOperation parsed, TransactionResult result) {
        return switch (result) {
            case TransactionResult.RolledBack rolledBack -> Reply.error(rolledBack.failure());
            case TransactionResult.Committed(List<TransactionResult.Item> items) -> {
                TransactionResult.Item only = items.getFirst();
                boolean missing = !isCheck(parsed) && only.result().equals(new StepResult.Found(null));
                yield Reply.json(missing ? 404 : 200, json -> writeItem(json, parsed, only, RefreshPolicy.NONE));
            }
        };
    }

    private static boolean isCheck(ParsedOperation parsed) {
        return parsed.name().equals("check");
    }

    private void writeItem(
            JsonGenerator json, ParsedOperation parsed, TransactionResult.Item item, RefreshPolicy refresh)
            throws IOException {
        json.writeStartObject();
        if (item.result() instanceof StepResult.Written(WriteOutcome.Done done)) {
            WriteResult result = new WriteResult(item.index().name(), item.id(), done);
            writes.writeFields(json, result, done, parsed.returned().orElse(SourceFilter.NONE), refresh);
            json.writeNumberField("status", WriteReplies.status(done));
        } else if (item.result() instanceof StepResult.Found(StoredDocument document)) {
            new DocumentView(parsed.returned(), List.of())
                    .writeFields(
                            json, new ReadResult(item.index(), item.id(), Optional.ofNullable(document), Map.of()));
            if (isCheck(parsed)) {
                json.writeStringField("result", "noop");
                json.writeNumberField("status", 200);
            }
        }
        json.writeEndObject();
    }
}
