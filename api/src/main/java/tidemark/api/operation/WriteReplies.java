package tidemark.api.operation;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import tidemark.api.http.Reply;
import tidemark.api.http.ShardCounts;
import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.write.RefreshPolicy;
import tidemark.cluster.write.WriteResult;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.json.SourceFilter;
import tidemark.core.write.Revision;
import tidemark.core.write.WriteOutcome;

/** Renders a successful write. A single reply and an item of a bulk have the same fields. */
public final class WriteReplies {
    private static final ShardCounts WRITTEN = new ShardCounts(1);
    private static final ShardCounts UNTOUCHED = new ShardCounts(0);

    private final CatalogService catalogs;

    public WriteReplies(CatalogService catalogs) {
        this.catalogs = catalogs;
    }

    public static int status(WriteOutcome.Done done) {
        return switch (done.result()) {
            case CREATED -> 201;
            case NOT_FOUND -> 404;
            case UPDATED, DELETED, NOOP -> 200;
        };
    }

    /** Renders the reply to a single write. */
    public Reply reply(WriteResult result, WriteOutcome.Done done, SourceFilter returned, RefreshPolicy refresh) {
        return Reply.json(status(done), json -> {
            json.writeStartObject();
            writeFields(json, result, done, returned, refresh);
            json.writeEndObject();
        });
    }

    public void writeFields(
            JsonGenerator json,
            WriteResult result,
            WriteOutcome.Done done,
            SourceFilter returned,
            RefreshPolicy refresh)
            throws IOException {
        Revision revision = done.revision();
        boolean changed = done.result() != WriteOutcome.Result.NOOP;
        json.writeStringField("_index", result.index());
        json.writeStringField("_id", result.id());
        json.writeNumberField("_version", revision == null ? -1 : revision.version());
        json.writeStringField("result", word(done.result()));
        if (changed && refresh == RefreshPolicy.IMMEDIATE) {
            json.writeBooleanField("forced_refresh", true);
        }
        json.writeFieldName("_shards");
        (changed ? WRITTEN : UNTOUCHED).writeTo(json);
        if (revision != null) {
            writePosition(json, revision);
        }
        if (returned.enabled()) {
            writeGet(json, result.index(), done, returned);
        }
    }

    private void writeGet(JsonGenerator json, String indexName, WriteOutcome.Done done, SourceFilter returned)
            throws IOException {
        // The write has been applied, so this uses the cached catalog, which cannot fail.
        Optional<IndexMetadata> index = catalogs.lastKnown().index(indexName);
        json.writeObjectFieldStart("get");
        if (done.revision() != null) {
            writePosition(json, done.revision());
        }
        json.writeBooleanField("found", done.source() != null);
        if (done.source() != null && index.isPresent()) {
            new DocumentView(Optional.of(returned), List.of()).writeSource(json, index.get(), done.source());
        }
        json.writeEndObject();
    }

    private static void writePosition(JsonGenerator json, Revision revision) throws IOException {
        json.writeNumberField("_seq_no", revision.seqNo());
        json.writeNumberField("_primary_term", revision.primaryTerm());
    }

    private static String word(WriteOutcome.Result result) {
        return switch (result) {
            case CREATED -> "created";
            case UPDATED -> "updated";
            case DELETED -> "deleted";
            case NOT_FOUND -> "not_found";
            case NOOP -> "noop";
        };
    }
}
