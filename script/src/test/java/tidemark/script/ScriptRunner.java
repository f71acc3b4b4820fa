package tidemark.script;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.LinkedHashMap;
import java.util.Map;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.Source;

/** Runs a script on a document as an update does. JSON is written with single quotes. */
final class ScriptRunner {
    private ScriptRunner() {}

    static String update(String document, String script) {
        Map<String, Object> source = Source.of(document.replace('\'', '"')).toMap();
        Map<String, Object> ctx = new LinkedHashMap<>();
        ctx.put("_source", source);
        UpdateScript.compile(script)
                .run(ctx, Source.of("{\"step\":2,\"tag\":\"b\"}").toMap());
        return Source.of(source).toString().replace('"', '\'');
    }

    /** The JSON of an expression's value. */
    static String value(String expression) {
        String document = update("{}", "ctx._source.v = " + expression);
        return document.substring("{'v':".length(), document.length() - 1);
    }

    static Failure failure(String script) {
        return catchThrowableOfType(TidemarkException.class, () -> update("{'n':1,'tags':['a','b']}", script))
                .failure();
    }
}
