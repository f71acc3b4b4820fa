package tidemark.cluster.byquery;

import org.jspecify.annotations.Nullable;
import tidemark.cluster.search.DocumentScan;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Source;
import tidemark.core.json.SourceFilter;
import tidemark.core.write.Revision;
import tidemark.script.ScriptContext;

/** A document as the job's search saw it. */
public record JobHit(DocumentScan.Found hit, SourceFilter fields) {

    public @Nullable String routing() {
        return hit.document().routing();
    }

    String index() {
        return hit.index().name();
    }

    String id() {
        return hit.id();
    }

    Revision revision() {
        return hit.document().revision();
    }

    Source source() {
        if (!hit.index().mapping().source().enabled()) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("[" + index() + "][_doc][" + id() + "] didn't store _source");
        }
        return fields.apply(hit.document().source());
    }

    ScriptContext context(long now) {
        return new ScriptContext(
                new ScriptContext.DocumentMetadata(
                        index(), id(), routing(), revision().version(), now),
                source());
    }
}
