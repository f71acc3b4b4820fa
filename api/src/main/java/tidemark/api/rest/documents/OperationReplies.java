package tidemark.api.rest.documents;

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

/** Renders what became of operations: those of a transaction, or one that came alone. */
public final class OperationReplies {
    private final WriteReplies writes;

    public OperationReplies(CatalogService catalogs) {
        this.writes = new WriteReplies(catalogs);
    }

    public static Reply rolledBack(int operation, Failure failure) {
        ObjectNode body = ErrorBodies.body(failure).put("committed", false).put("failed_operation", operation);
        return Reply.json(failure.status(), body);
    }

    public Reply ofTransaction(List<ParsedOperation> asked, TransactionResult result, RefreshPolicy refresh) {
        return switch (result) {
            case TransactionResult.RolledBack(int operation, Failure failure) -> rolledBack(operation, failure);
            case TransactionResult.Committed(List<TransactionResult.Item> items) ->
                Reply.ok(json -> {
                    json.writeStartObject();
                    json.writeBooleanField("committed", true);
                    json.writeArrayFieldStart("items");
                    for (int i = 0; i < items.size(); i++) {
                        json.writeStartObject();
                        json.writeFieldName(asked.get(i).name());
                        writeItem(json, asked.get(i), items.get(i), refresh);
                        json.writeEndObject();
                    }
                    json.writeEndArray();
                    json.writeEndObject();
                });
        };
    }

    /** As the write's own route answers. */
    public Reply ofWrite(ParsedOperation asked, WriteResult result) {
        return switch (result.outcome()) {
            case WriteOutcome.Failed(Failure failure) -> Reply.error(failure);
            case WriteOutcome.Done done ->
                writes.reply(result, done, asked.returned().orElse(SourceFilter.NONE), RefreshPolicy.NONE);
        };
    }

    /** For a get or a check that was run as a transaction of its own. A get answers as its own route does. */
    public Reply ofRead(ParsedOperation asked, TransactionResult result) {
        return switch (result) {
            case TransactionResult.RolledBack rolledBack -> Reply.error(rolledBack.failure());
            case TransactionResult.Committed(List<TransactionResult.Item> items) -> {
                TransactionResult.Item only = items.getFirst();
                boolean missing = !isCheck(asked) && only.result().equals(new StepResult.Found(null));
                yield Reply.json(missing ? 404 : 200, json -> writeItem(json, asked, only, RefreshPolicy.NONE));
            }
        };
    }

    private static boolean isCheck(ParsedOperation asked) {
        return asked.name().equals("check");
    }

    private void writeItem(
            JsonGenerator json, ParsedOperation asked, TransactionResult.Item item, RefreshPolicy refresh)
            throws IOException {
        json.writeStartObject();
        if (item.result() instanceof StepResult.Written(WriteOutcome.Done done)) {
            WriteResult result = new WriteResult(item.index().name(), item.id(), done);
            writes.writeFields(json, result, done, asked.returned().orElse(SourceFilter.NONE), refresh);
            json.writeNumberField("status", WriteReplies.status(done));
        } else if (item.result() instanceof StepResult.Found(StoredDocument document)) {
            new DocumentView(asked.returned(), List.of())
                    .writeFields(
                            json, new ReadResult(item.index(), item.id(), Optional.ofNullable(document), Map.of()));
            if (isCheck(asked)) {
                json.writeStringField("result", "noop");
                json.writeNumberField("status", 200);
            }
        }
        json.writeEndObject();
    }
}
