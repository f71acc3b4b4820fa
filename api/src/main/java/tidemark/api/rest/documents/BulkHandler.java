package tidemark.api.rest.documents;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import tidemark.api.http.ErrorBodies;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.operation.WriteParser;
import tidemark.api.operation.WriteReplies;
import tidemark.cluster.journal.Journal;
import tidemark.cluster.write.RefreshPolicy;
import tidemark.cluster.write.WriteOptions;
import tidemark.cluster.write.WriteRequest;
import tidemark.cluster.write.WriteResult;
import tidemark.cluster.write.WriteService;
import tidemark.core.error.Failure;
import tidemark.core.json.SourceFilter;
import tidemark.core.write.WriteOutcome;

/** Handles {@code _bulk}: parses the whole body, writes the valid items, and reports on every item in request order. */
final class BulkHandler {
    private final WriteService writes;
    private final WriteParser parser;
    private final WriteReplies replies;

    BulkHandler(WriteService writes, WriteParser parser, WriteReplies replies) {
        this.writes = writes;
        this.parser = parser;
        this.replies = replies;
    }

    Reply answer(Request request, Optional<Journal> journal) {
        Stopwatch took = Stopwatch.createStarted();
        WriteOptions options = WriteOptionsParser.parse(request);
        List<BulkItem> items = new BulkParser(request, parser).parse();
        List<WriteResult> results = write(items, options, journal);
        boolean errors = results.stream().anyMatch(result -> result.outcome() instanceof WriteOutcome.Failed);
        return Reply.ok(json -> {
            json.writeStartObject();
            json.writeBooleanField("errors", errors);
            json.writeNumberField("took", took.elapsed().toMillis());
            json.writeArrayFieldStart("items");
            for (int i = 0; i < items.size(); i++) {
                writeItem(json, items.get(i), results.get(i), options.refresh());
            }
            json.writeEndArray();
            json.writeEndObject();
        });
    }

    private List<WriteResult> write(List<BulkItem> items, WriteOptions options, Optional<Journal> journal) {
        List<WriteRequest> requests = new ArrayList<>(items.size());
        for (BulkItem item : items) {
            if (item instanceof BulkItem.Ready ready) {
                requests.add(ready.write().request());
            } else if (journal.isPresent()
                    && item instanceof BulkItem.Refused refused
                    && refused.result().outcome() instanceof WriteOutcome.Failed(Failure failure)
                    && failure.isTransient()) {
                // A journal identifies writes by position. If this item were skipped now and accepted in a resend, the
                // positions would shift, so the whole request fails.
                throw failure.exception();
            }
        }
        Iterator<WriteResult> written = (journal.isPresent()
                        ? journal.get().write(requests, options)
                        : writes.write(requests, options))
                .iterator();
        List<WriteResult> results = new ArrayList<>(items.size());
        for (BulkItem item : items) {
            results.add(item instanceof BulkItem.Refused refused ? refused.result() : written.next());
        }
        return results;
    }

    private void writeItem(JsonGenerator json, BulkItem item, WriteResult result, RefreshPolicy refresh)
            throws IOException {
        json.writeStartObject();
        json.writeObjectFieldStart(item.verb().wireName());
        switch (result.outcome()) {
            case WriteOutcome.Done done -> {
                SourceFilter returned =
                        item instanceof BulkItem.Ready ready ? ready.write().returned() : SourceFilter.NONE;
                replies.writeFields(json, result, done, returned, refresh);
                json.writeNumberField("status", WriteReplies.status(done));
            }
            case WriteOutcome.Failed failed -> {
                json.writeStringField("_index", result.index());
                json.writeStringField("_id", result.id());
                json.writeNumberField("status", failed.failure().status());
                json.writeObjectField("error", ErrorBodies.plain(failed.failure()));
            }
        }
        json.writeEndObject();
        json.writeEndObject();
    }
}
