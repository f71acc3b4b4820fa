package tidemark.script;

import com.google.common.collect.ImmutableMap;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.script.syntax.StatementParser;
import tidemark.script.value.ScriptException;
import tidemark.script.value.ValueSizeEstimator;

/** A compiled update script. It is immutable, and any number of threads may run it at once. */
public final class UpdateScript {
    private static final int MAX_LENGTH = 65_535;
    private static final int CONTEXT_CHARACTERS = 25;

    private final String source;
    private final StatementCompiler.CompiledStatement body;
    private final int slots;

    private UpdateScript(String source) {
        CompilerScope scope = new CompilerScope("ctx", "params");
        this.source = source;
        this.body = new StatementCompiler(scope).block(StatementParser.parse(source));
        this.slots = scope.slots();
    }

    /** Compiles a script, or throws a {@code script_exception} that points at the first error. */
    public static UpdateScript compile(String source) {
        if (source.length() > MAX_LENGTH) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "a script may have at most [" + MAX_LENGTH + "] characters, but has [" + source.length() + "]");
        }
        try {
            return new UpdateScript(source);
        } catch (ScriptException error) {
            throw report("compile error", source, error, error.offset());
        }
    }

    /**
     * Runs the script, which may change both maps and anything in them. The maps hold the values of
     * {@link Source#toMap} and plain numbers. Afterwards {@code ctx} holds only what {@link Source#of(Map)} can write.
     * Any failure is a {@code script_exception}, after which the caller must discard {@code ctx}.
     */
    public void run(Map<String, @Nullable Object> ctx, Map<String, @Nullable Object> params) {
        run(ctx, params, steps -> {});
    }

    /** Runs the script and reports the steps that it took, even if it fails. */
    public void run(Map<String, @Nullable Object> ctx, Map<String, @Nullable Object> params, LongConsumer spent) {
        ExecutionFrame frame = new ExecutionFrame(slots);
        frame.variables[0] = ctx;
        frame.variables[1] = params;
        try {
            long inputBytes = ValueSizeEstimator.of(ctx) + ValueSizeEstimator.of(params);
            body.run(frame);
            ValueSizeEstimator.check(ctx, inputBytes, frame.budget);
        } catch (ScriptException
                | ConcurrentModificationException
                | IllegalArgumentException
                | IllegalStateException
                | IndexOutOfBoundsException
                | NoSuchElementException
                | UnsupportedOperationException e) {
            throw report("runtime error", source, asScriptException(e), frame.offset);
        } finally {
            spent.accept(frame.budget.stepsTaken());
        }
    }

    /** Replaces an exception from the JDK's collections with one whose message is the same on every JDK. */
    private static ScriptException asScriptException(RuntimeException cause) {
        return switch (cause) {
            case ScriptException error -> error;
            case IllegalArgumentException e -> ScriptException.illegal("the comparator contradicts itself");
            case IllegalStateException e ->
                ScriptException.of("illegal_state_exception", "the iterator has nothing to remove");
            case NoSuchElementException e ->
                ScriptException.of("no_such_element_exception", "there is no next element");
            case UnsupportedOperationException e ->
                ScriptException.of("unsupported_operation_exception", "nothing can be added to a view of a map");
            default ->
                ScriptException.of("concurrent_modification_exception", "a collection was changed while it was in use");
        };
    }

    private static TidemarkException report(String reason, String source, ScriptException error, int offset) {
        int start = Math.max(0, offset - CONTEXT_CHARACTERS);
        int end = Math.min(source.length(), offset + CONTEXT_CHARACTERS);
        String before = (start > 0 ? "... " : "") + source.substring(start, offset);
        String excerpt = before + source.substring(offset, end) + (end < source.length() ? " ..." : "");
        return ErrorType.SCRIPT
                .failure(reason)
                .with("script_stack", List.of(excerpt, " ".repeat(before.length()) + "^---- HERE"))
                .with("script", source)
                .with("lang", "painless")
                .with("position", ImmutableMap.of("offset", offset, "start", start, "end", end))
                .causedBy(new Failure(error.type(), ErrorType.SCRIPT.status(), error.reason()))
                .exception();
    }
}
