package tidemark.script;

import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Source;
import tidemark.core.write.Script;

/** Reads the {@code script} of a request. */
public final class ScriptRequestParser {
    private static final Source NO_PARAMS = Source.of("{}");

    private ScriptRequestParser() {}

    /** Parses a script given as a string or as an object. It does not compile the script. */
    public static Script parse(JsonCursor script) {
        if (script.node().isTextual()) {
            return new Script(script.string(), NO_PARAMS);
        }
        script.allowing("source", "inline", "lang", "params", "id");
        if (script.has("id")) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("stored scripts are not supported; send the [source]");
        }
        String language = script.string("lang", "painless");
        if (!language.equals("painless")) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("script_lang not supported [" + language + "]");
        }
        String source = script.optional("inline")
                .orElseGet(() -> script.required("source"))
                .string();
        return new Script(
                source,
                script.optional("params").map(ScriptRequestParser::params).orElse(NO_PARAMS));
    }

    private static Source params(JsonCursor params) {
        if (!params.node().isObject()) {
            throw params.error("[params] must be an object");
        }
        return new Source(Json.bytes(params.node()));
    }
}
