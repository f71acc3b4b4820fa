package tidemark.api.operation;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import tidemark.api.http.Params;
import tidemark.cluster.read.ReadResult;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Source;
import tidemark.core.json.SourceFilter;
import tidemark.core.write.StoredDocument;

/**
 * Renders a document with the source filter and the stored fields that a read asks for.
 *
 * @param asked the request's {@code _source} filter, if it has one
 */
public record DocumentView(Optional<SourceFilter> asked, List<String> storedFields) {

    public static DocumentView of(Params params) {
        return new DocumentView(params.sourceFilter(), params.list("stored_fields"));
    }

    /** Returns this view, overridden by the options of one entry of a multi-get. */
    public DocumentView overriddenBy(JsonCursor entry) {
        return new DocumentView(
                entry.optional("_source").map(SourceFilter::parse).or(() -> asked),
                entry.optional("stored_fields").map(JsonCursor::strings).orElse(storedFields));
    }

    /** Returns the part of a source that both the mapping and the request include. */
    public Optional<Source> shown(IndexMetadata index, Source source) {
        // Asking for stored fields leaves the source out, unless it is one of them.
        boolean byDefault = storedFields.isEmpty() || storedFields.contains("_source");
        SourceFilter filter = asked.orElse(byDefault ? SourceFilter.ALL : SourceFilter.NONE);
        return filter.enabled() ? index.mapping().source().shown(source).map(filter::apply) : Optional.empty();
    }

    public void write(JsonGenerator json, ReadResult result) throws IOException {
        json.writeStartObject();
        writeFields(json, result);
        json.writeEndObject();
    }

    void writeFields(JsonGenerator json, ReadResult result) throws IOException {
        json.writeStringField("_index", result.index().name());
        json.writeStringField("_id", result.id());
        if (result.document().isPresent()) {
            writeFound(json, result.index(), result.document().get());
        } else {
            json.writeBooleanField("found", false);
        }
        if (!result.storedFields().isEmpty()) {
            json.writeObjectField("fields", result.storedFields());
        }
    }

    void writeSource(JsonGenerator json, IndexMetadata index, Source source) throws IOException {
        Optional<Source> shown = shown(index, source);
        if (shown.isPresent()) {
            json.writeFieldName("_source");
            shown.get().writeTo(json);
        }
    }

    private void writeFound(JsonGenerator json, IndexMetadata index, StoredDocument document) throws IOException {
        json.writeNumberField("_version", document.revision().version());
        json.writeNumberField("_seq_no", document.revision().seqNo());
        json.writeNumberField("_primary_term", document.revision().primaryTerm());
        if (document.routing() != null) {
            json.writeStringField("_routing", document.routing());
        }
        json.writeBooleanField("found", true);
        writeSource(json, index, document.source());
    }
}
