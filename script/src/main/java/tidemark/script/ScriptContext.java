package tidemark.script;

import com.google.common.collect.ImmutableList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.Source;
import tidemark.script.value.MeteredCollections;

/**
 * The {@code ctx} variable of one run on one document. It supplies the script's input, and validates what the script
 * left in it.
 */
public final class ScriptContext {
    public static final ImmutableList<String> IDENTITY = ImmutableList.of("_index", "_id", "_routing", "_version");

    /** What {@code ctx.op} asks for. */
    public enum Decision {
        WRITE,
        NOOP,
        DELETE
    }

    /**
     * The metadata that a script can read about its document.
     *
     * @param version null while the document is being created
     */
    public record DocumentMetadata(
            String index,
            String id,
            @Nullable String routing,
            @Nullable Long version,
            long now) {}

    private final Map<String, @Nullable Object> given = new LinkedHashMap<>();
    private final Map<String, @Nullable Object> ctx;

    public ScriptContext(DocumentMetadata subject, Source source) {
        given.put("_index", subject.index());
        given.put("_id", subject.id());
        given.put("_routing", subject.routing());
        given.put("_version", subject.version());
        given.put("_now", subject.now());
        given.put("op", subject.version() == null ? "create" : "index");
        given.put("_source", source.toMap());
        ctx = new LinkedHashMap<>(given);
    }

    /** Returns the map to run the script on. */
    public Map<String, @Nullable Object> map() {
        return ctx;
    }

    /**
     * Returns what {@code ctx.op} asks for. Throws if the script added to {@code ctx}, changed a {@code fixed} entry,
     * or set an unknown {@code op}.
     */
    public Decision decision(List<String> fixed) {
        List<String> added =
                ctx.keySet().stream().filter(name -> !given.containsKey(name)).toList();
        if (!added.isEmpty()) {
            throw refusal("Invalid fields added to context " + added + "; a document's fields are in [ctx._source]");
        }
        for (String name : fixed) {
            if (changed(name)) {
                throw refusal("Modifying [" + name + "] not allowed");
            }
        }
        String op = text("op");
        if ("noop".equals(op) || "none".equals(op)) {
            return Decision.NOOP;
        }
        if ("delete".equals(op)) {
            return Decision.DELETE;
        }
        if (changed("op") && !"index".equals(op)) {
            throw refusal("Operation type [" + op + "] not allowed, only [noop, " + given.get("op")
                    + ", delete] are allowed");
        }
        return Decision.WRITE;
    }

    public boolean changed(String name) {
        return !Objects.equals(given.get(name), ctx.get(name));
    }

    /** Returns an entry of {@code ctx} as text. Throws unless it is a scalar or null. */
    public @Nullable String text(String name) {
        Object value = ctx.get(name);
        if (!MeteredCollections.isScalar(value)) {
            throw refusal("[ctx." + name + "] must be a string or a number");
        }
        return Objects.toString(value, null);
    }

    // The cast is safe, because a run ends by checking that every key is a string.
    @SuppressWarnings("unchecked")
    public Source source() {
        if (ctx.get("_source") instanceof Map<?, ?> fields) {
            return Source.of((Map<String, @Nullable Object>) fields);
        }
        throw refusal("[ctx._source] must be an object after the script");
    }

    private static TidemarkException refusal(String reason) {
        return ErrorType.ILLEGAL_ARGUMENT.exception(reason);
    }
}
