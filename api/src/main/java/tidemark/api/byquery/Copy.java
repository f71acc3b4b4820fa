package tidemark.api.byquery;

import com.google.common.primitives.Longs;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.api.write.WriteRequest;
import tidemark.core.error.ErrorType;
import tidemark.core.mapping.SourceOptions;
import tidemark.core.script.ScriptContext;
import tidemark.core.write.Action;
import tidemark.core.write.Expectation;

/**
 * Writes each document to another index. What a script changes in {@code ctx} overrides what is given here.
 *
 * @param routing gives the copy's routing from the original's
 */
public record Copy(
        String index,
        Mode mode,
        Function<Found, Optional<String>> routing,
        boolean requireAlias,
        @Nullable JobScript script)
        implements Rewrite {

    /** When a copy replaces a document that is already there. */
    public enum Mode {
        ALWAYS,
        NEVER,
        IF_NEWER,
        UNLESS_OLDER
    }

    @Override
    public Optional<WriteRequest> of(Found document) {
        String usualRouting = routing.apply(document).orElse(null);
        if (script == null) {
            Expectation expectation = expectation(document.revision().version());
            return Optional.of(new WriteRequest(
                    index, document.id(), usualRouting, new Action.Put(document.source()), expectation, requireAlias));
        }
        ScriptContext context = script.runOn(document);
        ScriptContext.Decision decision = context.decision(List.of());
        if (decision == ScriptContext.Decision.NOOP) {
            return Optional.empty();
        }
        boolean delete = decision == ScriptContext.Decision.DELETE;
        String target = context.changed("_index") ? context.text("_index") : index;
        String id = context.text("_id");
        if (target == null || (delete && id == null)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "the script left [" + (target == null ? "_index" : "_id") + "] null, but the write needs it");
        }
        if (!delete && !target.equals(index)) {
            // Only the job's own destination was checked before it began.
            HiddenFields.check(document.hit().index(), document.fields(), SourceOptions.WHOLE);
        }
        return Optional.of(new WriteRequest(
                target,
                id,
                context.changed("_routing") ? context.text("_routing") : usualRouting,
                delete ? new Action.Delete() : new Action.Put(context.source()),
                (delete && mode == Mode.NEVER) ? Expectation.NONE : expectation(version(context)),
                requireAlias));
    }

    /** A script forces a write past an external version by setting {@code ctx._version} to null. */
    private Expectation expectation(@Nullable Long version) {
        return switch (mode) {
            case ALWAYS -> Expectation.NONE;
            case NEVER -> Expectation.ABSENT;
            case IF_NEWER, UNLESS_OLDER ->
                version == null ? Expectation.NONE : new Expectation.External(version, mode == Mode.UNLESS_OLDER);
        };
    }

    private static @Nullable Long version(ScriptContext context) {
        String text = context.text("_version");
        Long version = text == null ? null : Longs.tryParse(text);
        if (text != null && (version == null || version < 0)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "[ctx._version] must be null or a whole number that is not negative, but is [" + text + "]");
        }
        return version;
    }
}
