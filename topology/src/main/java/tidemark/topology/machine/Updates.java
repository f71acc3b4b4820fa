package tidemark.topology.machine;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Source;
import tidemark.core.script.UpdateScript;
import tidemark.core.write.Action.Edit;
import tidemark.core.write.Script;

/** Works out what an update makes of a document. */
final class Updates {
    private static final int CACHED_SCRIPT_CHARACTERS = 1 << 20;

    /**
     * What a script is told about its document.
     *
     * @param version null while the document is being created
     */
    record Subject(
            String index,
            String id,
            @Nullable String routing,
            @Nullable Long version,
            long now) {}

    private final LoadingCache<String, UpdateScript> scripts = Caffeine.newBuilder()
            .maximumWeight(CACHED_SCRIPT_CHARACTERS)
            .<String, UpdateScript>weigher((source, compiled) -> source.length())
            .executor(Runnable::run)
            .build(UpdateScript::compile);

    /** The steps that a script takes, whether or not it succeeds, are reported to {@code spent}. */
    Effect ofExisting(Edit edit, Source current, Subject subject, LongConsumer spent) {
        return switch (edit) {
            case Edit.Merge(Source partial, boolean detectNoop) -> {
                Map<String, @Nullable Object> fields = current.toMap();
                boolean changed = merge(fields, partial.toMap());
                yield changed
                        ? new Effect.Store(Source.of(fields))
                        : detectNoop ? new Effect.Keep() : new Effect.Store(current);
            }
            case Edit.Run run -> run(run.script(), current, subject, spent);
        };
    }

    Effect ofMissing(Edit edit, Source upsert, Subject subject, LongConsumer spent) {
        return edit instanceof Edit.Run run && run.onUpsert()
                ? run(run.script(), upsert, subject, spent)
                : new Effect.Store(upsert);
    }

    /** Objects are merged field by field; anything else is replaced. Says whether the target changed. */
    private static boolean merge(Map<String, @Nullable Object> target, Map<String, @Nullable Object> changes) {
        boolean changed = false;
        for (Map.Entry<String, @Nullable Object> change : changes.entrySet()) {
            Object old = target.get(change.getKey());
            if (old instanceof Map<?, ?> inner && change.getValue() instanceof Map<?, ?> innerChanges) {
                changed |= merge(fieldsOf(inner), fieldsOf(innerChanges));
            } else if (!target.containsKey(change.getKey()) || !Objects.equals(old, change.getValue())) {
                target.put(change.getKey(), change.getValue());
                changed = true;
            }
        }
        return changed;
    }

    private Effect run(Script script, Source source, Subject subject, LongConsumer spent) {
        String write = subject.version() == null ? "create" : "index";
        Map<String, @Nullable Object> fixed = new LinkedHashMap<>();
        fixed.put("_index", subject.index());
        fixed.put("_id", subject.id());
        fixed.put("_routing", subject.routing());
        fixed.put("_version", subject.version());
        fixed.put("_now", subject.now());
        Map<String, @Nullable Object> ctx = new LinkedHashMap<>(fixed);
        ctx.put("op", write);
        ctx.put("_source", source.toMap());

        scripts.get(script.source()).run(ctx, script.params().toMap(), spent);

        Object op = ctx.remove("op");
        Object result = ctx.remove("_source");
        checkUntouched(fixed, ctx);
        if ("noop".equals(op) || "none".equals(op)) {
            return new Effect.Keep();
        }
        if ("delete".equals(op)) {
            return subject.version() == null ? new Effect.Keep() : new Effect.Remove();
        }
        if (!write.equals(op) && !"index".equals(op)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("Operation type ["
                    + (op instanceof String name ? name : "not a string") + "] not allowed, only "
                    + List.of("noop", write, "delete") + " are allowed");
        }
        if (!(result instanceof Map<?, ?> fields)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("[ctx._source] must be an object after the script");
        }
        return new Effect.Store(Source.of(fieldsOf(fields)));
    }

    private static void checkUntouched(Map<String, @Nullable Object> fixed, Map<String, @Nullable Object> ctx) {
        fixed.forEach((name, value) -> {
            if (!Objects.equals(value, ctx.remove(name))) {
                throw ErrorType.ILLEGAL_ARGUMENT.exception("an update script cannot change [ctx." + name + "]");
            }
        });
        if (!ctx.isEmpty()) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "the script set " + ctx.keySet() + " in [ctx]; a document's fields are in [ctx._source]");
        }
    }

    // The keys of a source's maps are strings, and Source.of spells out any others that a script put there.
    @SuppressWarnings("unchecked")
    private static Map<String, @Nullable Object> fieldsOf(Map<?, ?> object) {
        return (Map<String, @Nullable Object>) object;
    }
}
