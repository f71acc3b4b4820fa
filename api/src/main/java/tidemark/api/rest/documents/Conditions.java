package tidemark.api.rest.documents;

import static tidemark.core.error.ErrorType.invalid;

import java.util.List;
import java.util.Optional;
import tidemark.core.json.JsonCursor;
import tidemark.core.write.Expectation;

/** Reads the condition that a write carries, and refuses combinations that have no one meaning. */
final class Conditions {
    static final List<String> NAMES = List.of("if_seq_no", "if_primary_term", "version", "version_type");

    enum VersionType {
        INTERNAL,
        EXTERNAL,
        EXTERNAL_GT,
        EXTERNAL_GTE
    }

    private Conditions() {}

    static Expectation of(Options options) {
        Optional<Long> seqNo = atLeast(0, options, "if_seq_no");
        Optional<Long> term = atLeast(1, options, "if_primary_term");
        VersionType type = versionType(options);
        Optional<Long> version = atLeast(type == VersionType.INTERNAL ? 1 : 0, options, "version");
        if (seqNo.isPresent() || term.isPresent()) {
            if (version.isPresent() || type != VersionType.INTERNAL) {
                throw invalid("compare and write operations can not use versioning");
            }
            return new Expectation.SeqNo(
                    seqNo.orElseThrow(() -> invalid("[if_primary_term] is set, but [if_seq_no] is not")),
                    term.orElseThrow(() -> invalid("[if_seq_no] is set, but [if_primary_term] is not")));
        }
        if (type == VersionType.INTERNAL) {
            return version.<Expectation>map(Expectation.Version::new).orElse(Expectation.NONE);
        }
        return new Expectation.External(
                version.orElseThrow(() -> invalid("an external [version_type] needs a [version]")),
                type == VersionType.EXTERNAL_GTE);
    }

    static Expectation ofPut(Options options, boolean hasId, boolean onlyCreate) {
        Expectation given = of(options);
        if (onlyCreate) {
            return switch (given) {
                case Expectation.None none -> Expectation.ABSENT;
                case Expectation.Absent absent -> absent;
                case Expectation.External external ->
                    throw invalid("create operations only support internal versioning. use index instead");
                case Expectation.Version version ->
                    throw invalid("create operations do not support explicit versions. use index instead");
                case Expectation.SeqNo seqNo ->
                    throw invalid("create operations do not support compare and set. use index instead");
            };
        }
        if (!hasId && !(given instanceof Expectation.None)) {
            throw invalid("an id must be provided if version type or value are set");
        }
        return given;
    }

    static Expectation ofUpdate(Options options, boolean hasUpsert) {
        Expectation given = of(options);
        // Updates queue inside the shard, so there is never a conflict to retry.
        long retries = atLeast(0, options, "retry_on_conflict").orElse(0L);
        if (given instanceof Expectation.None) {
            return given;
        }
        if (given instanceof Expectation.External) {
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

    static VersionType versionType(Options options) {
        return options.optional("version_type")
                .map(type -> type.oneOf(VersionType.class))
                .orElse(VersionType.INTERNAL);
    }

    private static Optional<Long> atLeast(long least, Options options, String name) {
        Optional<Long> value = options.optional(name).map(JsonCursor::longValue);
        if (value.isPresent() && value.get() < least) {
            throw invalid("[" + name + "] must be at least " + least + ", but is [" + value.get() + "]");
        }
        return value;
    }
}
