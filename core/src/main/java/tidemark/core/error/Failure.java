package tidemark.core.error;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import org.jspecify.annotations.Nullable;

/**
 * Why a request, or one item of it, was refused.
 *
 * @param details further fields of the error body; values are strings, numbers, booleans, lists or maps
 */
public record Failure(
        String type,
        int status,
        String reason,
        ImmutableMap<String, Object> details,
        @Nullable Failure cause) {

    public Failure(String type, int status, String reason) {
        this(type, status, reason, ImmutableMap.of(), null);
    }

    public Failure with(String name, Object value) {
        ImmutableMap<String, Object> more = ImmutableMap.<String, Object>builder()
                .putAll(details)
                .put(name, value)
                .buildKeepingLast();
        return new Failure(type, status, reason, more, cause);
    }

    public Failure causedBy(Failure inner) {
        return new Failure(type, status, reason, details, inner);
    }

    public Failure prefixed(String context) {
        return new Failure(type, status, context + reason, details, cause);
    }

    public Failure withStatus(int otherStatus) {
        return new Failure(type, otherStatus, reason, details, cause);
    }

    /** With its reason, and those of its causes, cut to so many characters. */
    public Failure abridgedTo(int length) {
        return new Failure(
                type,
                status,
                Ascii.truncate(reason, length, "..."),
                details,
                cause == null ? null : cause.abridgedTo(length));
    }

    /** About the bytes it takes in the log, and no less. JSON may spell a character of the details in six. */
    public long weight() {
        return 32
                + type.length()
                + 3L * reason.length()
                + 6L * details.toString().length()
                + (cause == null ? 0 : cause.weight());
    }

    public boolean is(ErrorType kind) {
        return type.equals(kind.wireName());
    }

    /** Whether it speaks of the cluster's state just now, and not of the request, so that a resend may fare better. */
    public boolean isTransient() {
        return status == ErrorType.UNAVAILABLE_SHARDS.status()
                || is(ErrorType.ES_REJECTED_EXECUTION)
                || is(ErrorType.OUTCOME_UNKNOWN)
                || (cause != null && cause.isTransient());
    }

    public TidemarkException exception() {
        return new TidemarkException(this);
    }
}
