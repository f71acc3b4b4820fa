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
import tidemark.script.syntax.Parser;
import tidemark.script.value.Fault;
import tidemark.script.value.Footprint;

/** A compiled update script. It is immutable, and any number of threads may run it at once. */
public final class UpdateScript {
    private static final int MAX_LENGTH = 65_535;
    private static final int CONTEXT_CHARACTERS = 25;

    private final String source;
    private final Statements.Routine body;
    private final int slots;

    private UpdateScript(String source) {
        Scope scope = new Scope("ctx", "params");
        this.source = source;
        this.body = new Statements(scope).block(Parser.parse(source));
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
        } catch (Fault fault) {
            throw report("compile error", source, fault, fault.offset());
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
        Frame frame = new Frame(slots);
        frame.variables[0] = ctx;
        frame.variables[1] = params;
        try {
            long inputBytes = Footprint.of(ctx) + Footprint.of(params);
            body.run(frame);
            Footprint.check(ctx, inputBytes, frame.budget);
        } catch (Fault
                | ConcurrentModificationException
                | IllegalArgumentException
                | IllegalStateException
                | IndexOutOfBoundsException
                | NoSuchElementException
                | UnsupportedOperationException e) {
            throw report("runtime error", source, asFault(e), frame.offset);
        } finally {
            spent.accept(frame.budget.stepsTaken());
        }
    }

    /** Replaces an exception from the JDK's collections with one whose message is the same on every JDK. */
    private static Fault asFault(RuntimeException complaint) {
        return switch (complaint) {
            case Fault fault -> fault;
            case IllegalArgumentException e -> Fault.illegal("the comparator contradicts itself");
            case IllegalStateException e -> Fault.of("illegal_state_exception", "the iterator has nothing to remove");
            case NoSuchElementException e -> Fault.of("no_such_element_exception", "there is no next element");
            case UnsupportedOperationException e ->
                Fault.of("unsupported_operation_exception", "nothing can be added to a view of a map");
            default -> Fault.of("concurrent_modification_exception", "a collection was changed while it was in use");
        };
    }

    private static TidemarkException report(String reason, String source, Fault fault, int offset) {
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
                .causedBy(new Failure(fault.type(), ErrorType.SCRIPT.status(), fault.reason()))
                .exception();
    }
}
