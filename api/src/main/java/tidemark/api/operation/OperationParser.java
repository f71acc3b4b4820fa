package tidemark.api.operation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.transaction.TransactionOperation;
import tidemark.cluster.transaction.TransactionService;
import tidemark.core.catalog.Catalog;
import tidemark.core.catalog.DateMathNames;
import tidemark.core.error.ErrorType;
import tidemark.core.error.SpellingHints;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Source;
import tidemark.core.json.SourceFilter;
import tidemark.core.write.WriteCondition;

/** Reads one operation, such as {@code {"create": {"_index": "a", "_id": "1", "document": {}}}}, from its bytes. */
public final class OperationParser {
    public static final String OPERATIONS = "operations";

    private static final ImmutableSet<String> COMMON = ImmutableSet.<String>builder()
            .add("_index", "_id", "routing")
            .addAll(WriteConditionParser.NAMES)
            .build();
    private static final List<String> OF_A_PUT =
            List.of("document", "op_type", "require_alias", "require_data_stream", "pipeline");

    /** The options that each verb accepts in addition to the common ones. */
    private static final ImmutableMap<String, List<String>> OPTIONS = ImmutableMap.of(
            "index", OF_A_PUT,
            "create", OF_A_PUT,
            "update",
                    List.copyOf(Sets.union(
                            UpdateBody.FIELDS, ImmutableSet.of("retry_on_conflict", "require_alias", "pipeline"))),
            "delete", List.of(),
            "check", List.of("exists"),
            "get", List.of("_source"));

    private static final Set<String> DOCUMENTS = Set.of("document", "doc", "upsert");

    private final WriteParser writes;

    public OperationParser(Supplier<Catalog> catalog) {
        this.writes = new WriteParser(catalog);
    }

    /** Returns the unparsed operations of a transaction, given the fields of its body. */
    public static List<byte[]> operationsOf(Map<String, byte[]> fields) {
        for (String field : fields.keySet()) {
            if (!field.equals(OPERATIONS)) {
                throw ErrorType.X_CONTENT_PARSE.exception(
                        "[transaction] unknown field [" + field + "]" + SpellingHints.hint(field, List.of(OPERATIONS)));
            }
        }
        byte[] listed = fields.get(OPERATIONS);
        List<byte[]> operations =
                listed == null ? List.of() : RawJson.elements(listed, OPERATIONS, TransactionService.MAX_OPERATIONS);
        if (operations.isEmpty()) {
            throw ErrorType.invalid("a transaction needs at least one of [operations]");
        }
        return operations;
    }

    public ParsedOperation parse(byte[] operation) {
        return parse(RawJson.fields(operation, "operation"));
    }

    public ParsedOperation parse(Map<String, byte[]> verbs) {
        if (verbs.size() != 1) {
            throw ErrorType.X_CONTENT_PARSE.exception(
                    "an operation must have exactly one of " + OPTIONS.keySet() + ", but has " + verbs.keySet());
        }
        Map.Entry<String, byte[]> only = Iterables.getOnlyElement(verbs.entrySet());
        String name = only.getKey();
        List<String> own = OPTIONS.get(name);
        if (own == null) {
            throw ErrorType.X_CONTENT_PARSE.exception("unknown operation [" + name + "], expected one of "
                    + OPTIONS.keySet() + SpellingHints.hint(name, OPTIONS.keySet()));
        }
        Map<String, byte[]> fields = RawJson.fields(only.getValue(), name);
        ObjectNode tree = Json.object();
        fields.forEach(
                (field, value) -> tree.set(field, DOCUMENTS.contains(field) ? Json.object() : Json.parse(value)));
        JsonCursor options = JsonCursor.of(tree, name, ErrorType.X_CONTENT_PARSE)
                .allowing(Sets.union(COMMON, ImmutableSet.copyOf(own)));
        return WriteVerb.named(name)
                .map(verb -> write(verb.refinedBy(options::optional), options, fields))
                .orElseGet(() -> name.equals("get") ? get(options) : check(options));
    }

    private ParsedOperation write(WriteVerb verb, JsonCursor options, Map<String, byte[]> fields) {
        String target = options.required("_index").string();
        ParsedWrite write = switch (verb) {
            case INDEX, CREATE -> {
                Source document = document(fields, "document");
                if (document == null) {
                    throw options.error("[" + options.name() + "] requires [document]");
                }
                String id = options.optional("_id").map(JsonCursor::string).orElse(null);
                yield writes.parse(verb, target, id, options::optional, document.bytes(), SourceFilter.NONE);
            }
            case UPDATE -> {
                UpdateBody body = new UpdateBody(document(fields, "doc"), document(fields, "upsert"), options);
                yield writes.update(
                        target, options.required("_id").string(), options::optional, body, SourceFilter.NONE);
            }
            case DELETE ->
                writes.parse(
                        verb,
                        target,
                        options.required("_id").string(),
                        options::optional,
                        new byte[0],
                        SourceFilter.NONE);
        };
        return new ParsedOperation(
                verb.wireName(), new TransactionOperation.Write(write.request()), Optional.of(write.returned()));
    }

    private static ParsedOperation get(JsonCursor options) {
        WriteCondition given = WriteConditionParser.of(options::optional);
        // A read needs an exact version match, whether the version is internal or external.
        WriteCondition expected = given instanceof WriteCondition.External external
                ? new WriteCondition.Version(external.version())
                : given;
        Optional<SourceFilter> returned = options.optional("_source").map(SourceFilter::parse);
        boolean returnSource = returned.map(SourceFilter::enabled).orElse(true);
        return new ParsedOperation("get", read(options, expected, false, returnSource), returned);
    }

    private static ParsedOperation check(JsonCursor options) {
        WriteCondition expected = WriteConditionParser.of(options::optional);
        boolean conditional = !expected.equals(WriteCondition.NONE);
        if (!conditional && !options.has("exists")) {
            throw ErrorType.invalid(
                    "[check] needs a condition: [exists], [if_seq_no] with [if_primary_term], or [version]");
        }
        boolean mustBeAbsent = !options.bool("exists", true);
        if (conditional && mustBeAbsent) {
            throw ErrorType.invalid("[exists] cannot be [false] beside another condition");
        }
        TransactionOperation read =
                read(options, mustBeAbsent ? WriteCondition.ABSENT : expected, options.bool("exists", false), false);
        return new ParsedOperation("check", read, Optional.of(SourceFilter.NONE));
    }

    private static TransactionOperation read(
            JsonCursor fields, WriteCondition expected, boolean mustExist, boolean returnSource) {
        OperationOptions options = fields::optional;
        return new TransactionOperation.Read(
                DateMathNames.resolve(fields.required("_index").string(), InstantSource.system()),
                fields.required("_id").string(),
                options.routing(),
                expected,
                mustExist,
                returnSource);
    }

    private static @Nullable Source document(Map<String, byte[]> fields, String name) {
        byte[] value = fields.get(name);
        return value == null ? null : UpdateBody.document(value, name);
    }
}
