package tidemark.api.operation;

import java.util.Locale;
import java.util.Optional;
import tidemark.core.error.ErrorType;

/** The kind of a write, as a bulk or a transaction names it. */
public enum WriteVerb {
    INDEX,
    CREATE,
    UPDATE,
    DELETE;

    private enum OpType {
        INDEX,
        CREATE
    }

    private final String wireName = name().toLowerCase(Locale.ROOT);

    public static Optional<WriteVerb> named(String name) {
        for (WriteVerb verb : values()) {
            if (verb.wireName.equals(name)) {
                return Optional.of(verb);
            }
        }
        return Optional.empty();
    }

    public String wireName() {
        return wireName;
    }

    /** Applies {@code op_type}, which can turn an index into a create. It cannot change any other verb. */
    public WriteVerb refinedBy(OperationOptions options) {
        WriteVerb asked = options.optional("op_type")
                .map(type -> type.oneOf(OpType.class) == OpType.CREATE ? CREATE : INDEX)
                .orElse(this);
        if (asked != this && this != INDEX) {
            throw ErrorType.invalid("[op_type] cannot be [" + asked.wireName + "] in a [" + wireName + "]");
        }
        return asked;
    }
}
