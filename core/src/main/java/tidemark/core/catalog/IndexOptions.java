package tidemark.core.catalog;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;

/**
 * The options, such as {@code expand_wildcards}, that control how index names and patterns are resolved.
 *
 * @param ignoreUnavailable whether a name that matches nothing is skipped
 * @param allowNoIndices whether a pattern, or the whole list, may match nothing
 * @param followAliases whether an alias resolves to its indices. It is false for requests that delete indices
 */
public record IndexOptions(
        boolean ignoreUnavailable, boolean allowNoIndices, ImmutableSet<Expansion> expansions, boolean followAliases) {

    /**
     * The options that {@link #overriddenBy} reads. No index is ever throttled, so {@code ignore_throttled} has no
     * effect.
     */
    public static final List<String> PARAMS =
            List.of("ignore_unavailable", "allow_no_indices", "expand_wildcards", "ignore_throttled");

    public static final IndexOptions DEFAULT = new IndexOptions(false, true, ImmutableSet.of(Expansion.OPEN), true);
    public static final IndexOptions WITH_HIDDEN = new IndexOptions(false, true, ImmutableSet.of(Expansion.ALL), true);

    /** The values of {@code expand_wildcards}. Every index is open. */
    public enum Expansion {
        ALL,
        OPEN,
        CLOSED,
        HIDDEN,
        NONE
    }

    /** Returns these options, overridden by those that a URL or a JSON object gives. */
    public IndexOptions overriddenBy(Function<String, Optional<JsonCursor>> given) {
        given.apply("ignore_throttled").ifPresent(IndexOptions::flag);
        return new IndexOptions(
                given.apply("ignore_unavailable").map(IndexOptions::flag).orElse(ignoreUnavailable),
                given.apply("allow_no_indices").map(IndexOptions::flag).orElse(allowNoIndices),
                given.apply("expand_wildcards").map(IndexOptions::expansions).orElse(expansions),
                followAliases);
    }

    public IndexOptions requiringIndices() {
        return new IndexOptions(ignoreUnavailable, false, expansions, followAliases);
    }

    public IndexOptions ignoringUnavailable() {
        return new IndexOptions(true, allowNoIndices, expansions, followAliases);
    }

    public IndexOptions withoutAliases() {
        return new IndexOptions(ignoreUnavailable, allowNoIndices, expansions, false);
    }

    boolean expandsOpen() {
        return expansions.contains(Expansion.OPEN) || expansions.contains(Expansion.ALL);
    }

    public boolean expandsHidden() {
        return expansions.contains(Expansion.HIDDEN) || expansions.contains(Expansion.ALL);
    }

    private static boolean flag(JsonCursor value) {
        return value.string().isEmpty() || value.bool();
    }

    private static ImmutableSet<Expansion> expansions(JsonCursor value) {
        return value.strings().stream()
                .flatMap(Splitter.on(',').trimResults()::splitToStream)
                .map(word -> JsonCursor.of(TextNode.valueOf(word), value.name(), ErrorType.ILLEGAL_ARGUMENT))
                .map(word -> word.oneOf(Expansion.class))
                .collect(ImmutableSet.toImmutableSet());
    }
}
