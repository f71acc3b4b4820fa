package tidemark.api.operation;

import java.time.InstantSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.write.WriteRequest;
import tidemark.core.catalog.Catalog;
import tidemark.core.catalog.DateMathNames;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Source;
import tidemark.core.json.SourceFilter;
import tidemark.core.write.Script;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteCondition;
import tidemark.script.ScriptRequestParser;
import tidemark.script.UpdateScript;

/** Builds a write from a verb, its options and its body. Single requests, bulks, transactions and events all use it. */
public final class WriteParser {

    private final Supplier<Catalog> catalog;

    /** Creates a parser that finds stored scripts in the current catalog. */
    public WriteParser(Supplier<Catalog> catalog) {
        this.catalog = catalog;
    }

    /** Parses a write. {@code returned} is the source filter for an update whose body has none. */
    public ParsedWrite parse(
            WriteVerb verb,
            String target,
            @Nullable String id,
            OperationOptions options,
            byte[] body,
            SourceFilter returned) {
        if (verb == WriteVerb.UPDATE) {
            return update(target, id, options, UpdateBody.parse(body), returned);
        }
        WriteRequest request = verb == WriteVerb.DELETE
                ? request(target, id, options, new WriteAction.Delete(), WriteConditionParser.of(options))
                : request(
                        target,
                        id,
                        options,
                        new WriteAction.Put(new Source(body)),
                        WriteConditionParser.ofPut(options, id != null, verb == WriteVerb.CREATE));
        return new ParsedWrite(request, SourceFilter.NONE);
    }

    ParsedWrite update(
            String target, @Nullable String id, OperationOptions outer, UpdateBody body, SourceFilter byDefault) {
        JsonCursor fields = body.options();
        OperationOptions inner = fields::optional;
        OperationOptions options = inner.orElse(outer);
        WriteCondition expected = WriteConditionParser.ofUpdate(options, body.upsert() != null);
        WriteAction.Edit edit = edit(body);
        boolean docAsUpsert = fields.bool("doc_as_upsert", false);
        if (docAsUpsert && body.doc() == null) {
            throw ErrorType.invalid("doc must be specified if doc_as_upsert is enabled");
        }
        SourceFilter returned =
                fields.optional("_source").map(SourceFilter::parse).orElse(byDefault);
        WriteAction update = new WriteAction.Update(edit, docAsUpsert ? body.doc() : body.upsert(), returned.enabled());
        return new ParsedWrite(request(target, id, options, update, expected), returned);
    }

    private WriteAction.Edit edit(UpdateBody body) {
        JsonCursor fields = body.options();
        boolean detectNoop = fields.bool("detect_noop", true);
        boolean onUpsert = fields.bool("scripted_upsert", false);
        if (fields.has("script")) {
            if (body.doc() != null) {
                throw ErrorType.invalid("can't provide both script and doc");
            }
            return new WriteAction.Edit.Run(
                    checked(ScriptRequestParser.parse(fields.required("script"), catalog)), onUpsert);
        }
        if (body.doc() == null) {
            throw ErrorType.invalid("script or doc is missing");
        }
        return new WriteAction.Edit.Merge(body.doc(), detectNoop);
    }

    /** Compiles the script to keep an invalid one out of the log. The shard compiles it again to run it. */
    private static Script checked(Script script) {
        try {
            UpdateScript unused = UpdateScript.cached(script.source());
            return script;
        } catch (TidemarkException refusal) {
            throw ErrorType.ILLEGAL_ARGUMENT
                    .failure("failed to execute script")
                    .causedBy(refusal.failure())
                    .exception();
        }
    }

    private static WriteRequest request(
            String target, @Nullable String id, OperationOptions options, WriteAction action, WriteCondition expected) {
        boolean requireAlias = !(action instanceof WriteAction.Delete) && options.isSet("require_alias");
        boolean requireDataStream = action instanceof WriteAction.Put && options.isSet("require_data_stream");
        String name = DateMathNames.resolve(target, InstantSource.system());
        String pipeline = options.optional("pipeline").map(JsonCursor::string).orElse(null);
        return new WriteRequest(
                name, id, options.routing(), action, expected, requireAlias, requireDataStream, pipeline);
    }
}
