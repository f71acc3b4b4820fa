package tidemark.cluster.search;

import java.util.UUID;
import tidemark.core.error.ErrorType;

/**
 * Names an open scroll or point in time. Its value is random, so that nobody can guess another client's.
 *
 * @param holder the run of the node that opened it
 */
public record SearchContextId(Kind kind, UUID holder, UUID value) {

    public enum Kind {
        SCROLL,
        POINT_IN_TIME
    }

    public static SearchContextId parse(Kind kind, String text) {
        try {
            int cut = text.indexOf('_');
            return new SearchContextId(
                    kind,
                    UUID.fromString(text.substring(0, Math.max(cut, 0))),
                    UUID.fromString(text.substring(cut + 1)));
        } catch (IllegalArgumentException e) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "Cannot parse " + (kind == Kind.SCROLL ? "scroll" : "point in time") + " id");
        }
    }

    @Override
    public String toString() {
        return holder + "_" + value;
    }
}
