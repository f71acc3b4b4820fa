package tidemark.core.json;

import com.fasterxml.jackson.core.filter.TokenFilter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which parts of a document a reply shows. A pattern is a dotted path in which {@code *} stands for any text, dots
 * too, and it covers everything under that path. Excludes win over includes.
 *
 * @param enabled false if the reply has no {@code _source} at all
 * @param includes empty for everything
 */
public record SourceFilter(boolean enabled, List<String> includes, List<String> excludes) {
    public static final SourceFilter ALL = new SourceFilter(true, List.of(), List.of());
    public static final SourceFilter NONE = new SourceFilter(false, List.of(), List.of());

    public SourceFilter {
        includes = List.copyOf(includes);
        excludes = List.copyOf(excludes);
    }

    /** Reads the value of a {@code _source} key: a boolean, patterns, or an object of includes and excludes. */
    public static SourceFilter parse(JsonCursor value) {
        if (value.node().isBoolean()) {
            return value.bool() ? ALL : NONE;
        }
        if (!value.node().isObject()) {
            return new SourceFilter(true, value.strings(), List.of());
        }
        value.allowing("includes", "excludes", "include", "exclude", "exclude_vectors");
        // No field type is a vector, so either choice gives the same source.
        value.optional("exclude_vectors").ifPresent(JsonCursor::bool);
        return new SourceFilter(true, patterns(value, "includes", "include"), patterns(value, "excludes", "exclude"));
    }

    /** Applies the includes and excludes. The caller must check {@link #enabled} itself. */
    public Source apply(Source source) {
        if (includes.isEmpty() && excludes.isEmpty()) {
            return source;
        }
        return new Source(JsonRewriter.filter(source.bytes(), new ObjectFilter("", includes.isEmpty(), this)));
    }

    /** Returns whether a pattern matches the dotted path or one of its ancestors. */
    public static boolean covers(List<String> patterns, String path) {
        return covers(patterns, path, 0);
    }

    private static List<String> patterns(JsonCursor value, String key, String olderKey) {
        return value.optional(key)
                .or(() -> value.optional(olderKey))
                .map(JsonCursor::strings)
                .orElse(List.of());
    }

    /**
     * Returns whether a pattern matches the path, or an ancestor that ends at or after {@code nameStart}. A key may
     * itself contain dots.
     */
    private static boolean covers(List<String> patterns, String path, int nameStart) {
        for (int end = path.length(); end >= nameStart; end = path.lastIndexOf('.', end - 1)) {
            if (Wildcards.matchesAny(patterns, path.substring(0, end))) {
                return true;
            }
        }
        return false;
    }

    /** Filters the members of one object, whose path is {@code prefix}. */
    private static final class ObjectFilter extends TokenFilter {
        private final String prefix;
        private final boolean included;
        private final SourceFilter filter;

        ObjectFilter(String prefix, boolean included, SourceFilter filter) {
            this.prefix = prefix;
            this.included = included;
            this.filter = filter;
        }

        @Override
        public @Nullable TokenFilter includeProperty(String name) {
            String path = prefix + name;
            if (covers(filter.excludes, path, prefix.length())) {
                return null;
            }
            boolean wanted = included || covers(filter.includes, path, prefix.length());
            return wanted && filter.excludes.isEmpty() ? INCLUDE_ALL : new ObjectFilter(path + ".", wanted, filter);
        }

        @Override
        public boolean includeEmptyObject(boolean contentsFiltered) {
            return included;
        }

        @Override
        public boolean includeEmptyArray(boolean contentsFiltered) {
            return included;
        }

        @Override
        protected boolean _includeScalar() {
            return included;
        }
    }
}
