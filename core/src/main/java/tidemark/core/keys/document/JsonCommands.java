package tidemark.core.keys.document;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.NumberLiteral;
import tidemark.core.json.Source;
import tidemark.core.keys.DocumentCommand;
import tidemark.core.keys.DocumentVerb;
import tidemark.core.keys.RedisArguments;
import tidemark.core.keys.RedisException;
import tidemark.core.keys.RedisReply;
import tidemark.core.mapping.Mapping;

/**
 * Runs Redis commands on a document, with the replies of the RedisJSON module. Numbers that are not touched keep their
 * digits.
 */
public final class JsonCommands {

    private JsonCommands() {}

    /**
     * Runs one command. If it fails, it changes nothing and its reply is the error.
     *
     * @param document null if the document does not exist
     */
    public static JsonEdit run(DocumentCommand command, Mapping mapping, @Nullable Source document) {
        List<byte[]> words = command.arguments();
        try {
            return switch (command.verb()) {
                case EXISTS -> new JsonEdit.None(RedisReply.of(document != null));
                case DEL, JSON_DEL -> delete(words, document);
                case JSON_GET ->
                    new JsonEdit.None(JsonGetCommand.get(words, document == null ? null : shown(mapping, document)));
                case JSON_SET -> set(words, document);
                case JSON_MERGE -> merge(JsonPath.parse(words.get(0)), Source.valueOf(words.get(1)), document);
                case JSON_NUMINCRBY -> increment(JsonPath.parse(words.get(0)), Source.valueOf(words.get(1)), document);
                case JSON_ARRAPPEND -> append(JsonPath.parse(words.get(0)), words.subList(1, words.size()), document);
            };
        } catch (RedisException refusal) {
            return new JsonEdit.None(refusal.reply());
        } catch (TidemarkException refusal) {
            return new JsonEdit.None(RedisReply.of(refusal.failure()));
        }
    }

    /**
     * Returns whether the command is a write that replies with the value or the length of a field that the mapping
     * hides.
     */
    public static boolean wouldShowHidden(DocumentCommand command, Mapping mapping) {
        if (command.verb() != DocumentVerb.JSON_NUMINCRBY && command.verb() != DocumentVerb.JSON_ARRAPPEND) {
            return false;
        }
        try {
            JsonPath path = JsonPath.parse(command.arguments().getFirst());
            return !path.isRoot() && mapping.source().hides(String.join(".", path.names()));
        } catch (RedisException unsupportedPath) {
            return false;
        }
    }

    private static Source shown(Mapping mapping, Source document) {
        return mapping.source()
                .shown(document)
                .orElseThrow(() -> RedisException.error("the index's mapping disables _source"));
    }

    private static JsonEdit delete(List<byte[]> words, @Nullable Source document) {
        if (words.size() > 1) {
            throw RedisException.arity(DocumentVerb.JSON_DEL.lowerCase());
        }
        JsonPath path = words.isEmpty() ? new JsonPath(List.of()) : JsonPath.parse(words.getFirst());
        if (document == null) {
            return new JsonEdit.None(RedisReply.of(0));
        }
        if (path.isRoot()) {
            return new JsonEdit.Remove(RedisReply.of(1));
        }
        Map<String, @Nullable Object> root = document.toMap();
        Map<String, @Nullable Object> parent = path.parentIn(root);
        return parent != null && parent.keySet().remove(path.last())
                ? new JsonEdit.Store(Source.of(root), RedisReply.of(1))
                : new JsonEdit.None(RedisReply.of(0));
    }

    private static JsonEdit set(List<byte[]> words, @Nullable Source document) {
        JsonPath path = JsonPath.parse(words.get(0));
        String option = words.size() == 2 ? "" : RedisArguments.keyword(words.get(2));
        if (words.size() > 3 || (words.size() == 3 && !option.equals("NX") && !option.equals("XX"))) {
            throw RedisException.syntax();
        }
        Predicate<Boolean> isRuledOut = exists -> option.equals(exists ? "NX" : "XX");
        if (path.isRoot() || (document == null && isRuledOut.test(false))) {
            return isRuledOut.test(document != null)
                    ? new JsonEdit.None(RedisReply.NIL)
                    : new JsonEdit.Store(new Source(words.get(1)), RedisReply.OK);
        }
        Object value = Source.valueOf(words.get(1));
        Map<String, @Nullable Object> root = toEditBelowRoot(document);
        Map<String, @Nullable Object> parent = path.parentIn(root);
        if (parent == null || isRuledOut.test(parent.containsKey(path.last()))) {
            return new JsonEdit.None(RedisReply.NIL);
        }
        parent.put(path.last(), value);
        return new JsonEdit.Store(Source.of(root), RedisReply.OK);
    }

    private static JsonEdit merge(JsonPath path, @Nullable Object patch, @Nullable Source document) {
        if (path.isRoot()) {
            Object merged = patched(document == null ? null : document.toMap(), patch);
            return new JsonEdit.Store(new Source(Source.bytesOf(merged)), RedisReply.OK);
        }
        Map<String, @Nullable Object> root = toEditBelowRoot(document);
        Map<String, @Nullable Object> parent = path.parentIn(root);
        if (parent == null) {
            return new JsonEdit.None(RedisReply.NIL);
        }
        patchField(parent, path.last(), patch);
        return new JsonEdit.Store(Source.of(root), RedisReply.OK);
    }

    /** JSON Merge Patch (RFC 7396). Unlike in an update over REST, a null removes its field. */
    private static @Nullable Object patched(@Nullable Object target, @Nullable Object patch) {
        if (!(patch instanceof Map<?, ?> changes)) {
            return patch;
        }
        Map<String, @Nullable Object> fields =
                target instanceof Map<?, ?> old ? Source.fieldsOf(old) : new LinkedHashMap<>();
        Source.fieldsOf(changes).forEach((name, change) -> patchField(fields, name, change));
        return fields;
    }

    private static void patchField(Map<String, @Nullable Object> fields, String name, @Nullable Object patch) {
        if (patch == null) {
            fields.remove(name);
        } else {
            fields.put(name, patched(fields.get(name), patch));
        }
    }

    private static JsonEdit increment(JsonPath path, @Nullable Object amount, @Nullable Source document) {
        if (!(amount instanceof NumberLiteral step)) {
            throw RedisException.error("the increment is not a number");
        }
        Map<String, @Nullable Object> root = existing(document);
        List<@Nullable Object> matches = path.matchesIn(root);
        if (matches.isEmpty() || !(matches.getFirst() instanceof NumberLiteral current)) {
            return new JsonEdit.None(
                    new RedisReply.ByProtocol(RedisReply.of(matches.isEmpty() ? "[]" : "[null]"), nilFor(matches)));
        }
        NumberLiteral sum = add(current.value(), step.value());
        requireNonNull(path.parentIn(root)).put(path.last(), sum);
        RedisReply typed = sum.value() instanceof Double real
                ? new RedisReply.Score(real)
                : RedisReply.of(sum.value().longValue());
        return new JsonEdit.Store(
                Source.of(root),
                new RedisReply.ByProtocol(RedisReply.of("[" + sum.digits() + "]"), RedisReply.array(List.of(typed))));
    }

    private static RedisReply nilFor(List<@Nullable Object> matches) {
        return RedisReply.array(Collections.nCopies(matches.size(), RedisReply.NIL));
    }

    private static NumberLiteral add(Number one, Number other) {
        if (one instanceof Double || other instanceof Double) {
            double sum = one.doubleValue() + other.doubleValue();
            if (!Double.isFinite(sum)) {
                throw RedisException.error("result is not a number");
            }
            return new NumberLiteral(Double.toString(sum));
        }
        BigInteger sum = new BigInteger(one.toString()).add(new BigInteger(other.toString()));
        if (sum.bitLength() >= Long.SIZE) {
            throw RedisException.error("increment would overflow");
        }
        return new NumberLiteral(sum.toString());
    }

    private static JsonEdit append(JsonPath path, List<byte[]> values, @Nullable Source document) {
        List<@Nullable Object> added = new ArrayList<>();
        values.forEach(value -> added.add(Source.valueOf(value)));
        Map<String, @Nullable Object> root = existing(document);
        List<@Nullable Object> matches = path.matchesIn(root);
        if (matches.isEmpty() || !(matches.getFirst() instanceof List<?> current)) {
            return new JsonEdit.None(nilFor(matches));
        }
        added.addAll(0, current);
        requireNonNull(path.parentIn(root)).put(path.last(), added);
        return new JsonEdit.Store(Source.of(root), RedisReply.array(List.of(RedisReply.of(added.size()))));
    }

    private static Map<String, @Nullable Object> toEditBelowRoot(@Nullable Source document) {
        if (document == null) {
            throw RedisException.error("new objects must be created at the root");
        }
        return document.toMap();
    }

    private static Map<String, @Nullable Object> existing(@Nullable Source document) {
        if (document == null) {
            throw RedisException.error("could not perform this operation on a key that doesn't exist");
        }
        return document.toMap();
    }
}
