package tidemark.core.keys.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.Source;
import tidemark.core.keys.RedisArguments;
import tidemark.core.keys.RedisException;

/** The supported subset of JSONPath: the root {@code $}, or a chain of field names such as {@code $.a.b}. */
record JsonPath(List<String> names) {
    private static final int MAX_BYTES = 4096;
    private static final CharMatcher OPERATORS = CharMatcher.anyOf("[]*?()");

    /** Parses a path. A single dot also means the root, because clients send that by default. */
    static JsonPath parse(byte[] word) {
        String text = word.length > MAX_BYTES ? "" : new String(word, UTF_8);
        if (text.equals("$") || text.equals(".")) {
            return new JsonPath(List.of());
        }
        List<String> names = Splitter.on('.').splitToList(text);
        if (!text.startsWith("$.") || names.contains("") || OPERATORS.matchesAnyOf(text)) {
            throw RedisException.error("the path '" + RedisArguments.shown(word)
                    + "' is not supported: use $, or field names as in $.a.b");
        }
        return new JsonPath(names.subList(1, names.size()));
    }

    boolean isRoot() {
        return names.isEmpty();
    }

    /** Returns a list with the value at this path, which may be a JSON null, or an empty list if there is none. */
    List<@Nullable Object> matchesIn(Map<String, @Nullable Object> root) {
        if (isRoot()) {
            return Collections.singletonList(root);
        }
        Map<String, @Nullable Object> parent = parentIn(root);
        return parent != null && parent.containsKey(last())
                ? Collections.singletonList(parent.get(last()))
                : Collections.emptyList();
    }

    /** Returns the object that would hold the path's last field, or null if there is no such object. */
    @Nullable
    Map<String, @Nullable Object> parentIn(Map<String, @Nullable Object> root) {
        Map<String, @Nullable Object> parent = root;
        for (String name : names.subList(0, names.size() - 1)) {
            if (!(parent.get(name) instanceof Map<?, ?> inner)) {
                return null;
            }
            parent = Source.fieldsOf(inner);
        }
        return parent;
    }

    String last() {
        return names.getLast();
    }
}
