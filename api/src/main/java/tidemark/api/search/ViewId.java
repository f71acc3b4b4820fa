package tidemark.api.search;

import java.util.UUID;
import tidemark.core.error.ErrorType;

/** Names an open scroll or point in time. Random, so that nobody can guess another client's. */
public record ViewId(Kind kind, UUID value) {

    public enum Kind {
        SCROLL,
        POINT_IN_TIME
    }

    public static ViewId parse(Kind kind, String text) {
        try {
            return new ViewId(kind, UUID.fromString(text));
        } catch (IllegalArgumentException e) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "Cannot parse " + (kind == Kind.SCROLL ? "scroll" : "point in time") + " id");
        }
    }

    @Override
    public String toString() {
        return value.toString();
    }
}
