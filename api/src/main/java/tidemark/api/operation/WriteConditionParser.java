package tidemark.api.operation;

import static tidemark.core.error.ErrorType.invalid;

import java.util.List;
import java.util.Optional;
import tidemark.core.json.JsonCursor;
import tidemark.core.write.WriteCondition;

/** Parses a write's condition, such as {@code if_seq_no} or {@code version}, and refuses ambiguous combinations. */
public final class WriteConditionParser {
    public static final List<String> NAMES = List.of("if_seq_no", "if_primary_term", "version", "version_type");

    public enum VersionType {
        INTERNAL,
        EXTERNAL,
        EXTERNAL_GT,
        EXTERNAL_GTE
    }

    private WriteConditionParser() {}

    static WriteCondition of(OperationOptions options) {
        Optional<Long> seqNo = atLeast(0, options, "if_seq_no");
        Optional<Long> term = atLeast(1, options, "if_primary_term");
        VersionType type = versionType(options);
        Optional<Long> version = atLeast(type == VersionType.INTERNAL ? 1 : 0, options, "version");
        if (seqNo.isPresent() || term.isPresent()) {
            if (version.isPresent() || type != VersionType.INTERNAL) {
                throw invalid("compare and write operations can not use versioning");
            }
            return new WriteCondition.SeqNo(
                    seqNo.orElseThrow(() -> invalid("[if_primary_term] is set, but [if_seq_no] is not")),
                    term.orElseThrow(() -> invalid("[if_seq_no] is set, but [if_primary_term] is not")));
        }
        if (type == VersionType.INTERNAL) {
            return version.<WriteCondition>map(WriteCondition.Version::new).orElse(WriteCondition.NONE);
        }
        return new WriteCondition.External(
                version.orElseThrow(() -> invalid("an external [version_type] needs a [version]")),
                type == VersionType.EXTERNAL_GTE);
    }

    static WriteCondition ofPut(OperationOptions options, boolean hasId, boolean onlyCreate) {
        WriteCondition given = of(options);
        if (onlyCreate) {
            return switch (given) {
                case WriteCondition.None none -> WriteCondition.ABSENT;
                case WriteCondition.Absent absent -> absent;
                case WriteCondition.External external ->
                    throw invalid("create operations only support internal versioning. use index instead");
                case WriteCondition.Version version ->
                    throw invalid("create operations do not support explicit versions. use index instead");
                case WriteCondition.SeqNo seqNo ->
                    throw invalid("create operations do not support compare and set. use index instead");
            };
        }
        if (!hasId && !(given instanceof WriteCondition.None)) {
            throw invalid("an id must be provided if version type or value are set");
        }
        return given;
    }

    static WriteCondition ofUpdate(OperationOptions options, boolean hasUpsert) {
        WriteCondition given = of(options);
        // The shard applies updates one at a time, so there is never a conflict to retry.
        long retries = atLeast(0, options, "retry_on_conflict").orElse(0L);
        if (given instanceof WriteCondition.None) {
            return given;
        }
        if (given instanceof WriteCondition.External) {
            throw invalid("an external [version_type] is not supported by the update API");
        }
        if (retries > 0) {
            throw invalid("compare and write operations can not be retried");
        }
        if (hasUpsert) {
            throw invalid("upsert requests don't support `if_seq_no` and `if_primary_term`, or `version`");
        }
        return given;
    }

    public static VersionType versionType(OperationOptions options) {
        return options.optional("version_type")
                .map(type -> type.oneOf(VersionType.class))
                .orElse(VersionType.INTERNAL);
    }

    private static Optional<Long> atLeast(long least, OperationOptions options, String name) {
        Optional<Long> value = options.optional(name).map(JsonCursor::longValue);
        if (value.isPresent() && value.get() < least) {
            throw invalid("[" + name + "] must be at least " + least + ", but is [" + value.get() + "]");
        }
        return value;
    }
}
