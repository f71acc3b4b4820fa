package tidemark.core.catalog;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Wildcards;

/** Resolves one list of index names, aliases, patterns and exclusions, from left to right. */
final class IndexNameResolver {
    private final Catalog catalog;
    private final IndexOptions options;
    private final SortedMap<String, MatchedIndex> matched = new TreeMap<>();

    /** An index that an expression matched, directly or through an alias. */
    private record Match(IndexMetadata index, @Nullable Alias alias) {
        static Match through(String alias, IndexMetadata index) {
            return new Match(index, Objects.requireNonNull(index.aliases().get(alias)));
        }
    }

    /** The aliases through which the list has matched one index. A null means that it matched the index directly. */
    private record MatchedIndex(IndexMetadata index, Set<@Nullable Alias> viaAliases) {
        ResolvedIndex resolved() {
            return new ResolvedIndex(index, viaAliases.contains(null) ? List.of() : List.copyOf(viaAliases));
        }
    }

    private IndexNameResolver(Catalog catalog, IndexOptions options) {
        this.catalog = catalog;
        this.options = options;
    }

    static List<ResolvedIndex> resolve(Catalog catalog, List<String> expressions, IndexOptions options) {
        IndexNameResolver resolver = new IndexNameResolver(catalog, options);
        if (expressions.isEmpty() || expressions.equals(List.of("_all"))) {
            resolver.matchingIndices("*").forEach(resolver::include);
        } else {
            resolver.read(expressions);
        }
        if (resolver.matched.isEmpty() && !options.allowNoIndices()) {
            throw IndexNames.noSuchIndex(expressions.isEmpty() ? "_all" : String.join(",", expressions));
        }
        return resolver.matched.values().stream().map(MatchedIndex::resolved).toList();
    }

    private void read(List<String> expressions) {
        boolean afterPattern = false;
        for (String expression : expressions) {
            // A leading minus is an exclusion only after a pattern. Elsewhere it is read as a name, which no index can
            // have.
            if (afterPattern && expression.startsWith("-")) {
                matching(expression.substring(1))
                        .forEach(match -> matched.remove(match.index().name()));
                continue;
            }
            List<Match> matches = matching(expression);
            if (matches.isEmpty()) {
                checkMayMatchNothing(expression);
            }
            matches.forEach(this::include);
            afterPattern |= Wildcards.isPattern(expression);
        }
    }

    private void include(Match match) {
        matched.computeIfAbsent(match.index().name(), name -> new MatchedIndex(match.index(), new LinkedHashSet<>()))
                .viaAliases()
                .add(match.alias());
    }

    private void checkMayMatchNothing(String expression) {
        if (expression.startsWith("_")) {
            throw IndexNames.invalidIndex(expression, "must not start with '_'.");
        }
        if (expression.startsWith("<")) {
            IndexNames.checkIndex(expression);
        }
        if (Wildcards.isPattern(expression) ? options.allowNoIndices() : options.ignoreUnavailable()) {
            return;
        }
        if (catalog.isAlias(expression)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("The provided expression [" + expression
                    + "] matches an alias, specify the corresponding concrete indices instead.");
        }
        throw IndexNames.noSuchIndex(expression);
    }

    private List<Match> matching(String expression) {
        if (Wildcards.isPattern(expression)) {
            List<Match> matches = matchingIndices(expression);
            if (options.followAliases() && options.expandsOpen()) {
                matches.addAll(matchingAliases(expression));
            }
            return matches;
        }
        Optional<IndexMetadata> index = catalog.index(expression);
        if (index.isPresent()) {
            return List.of(new Match(index.get(), null));
        }
        return !options.followAliases()
                ? List.of()
                : catalog.aliases().get(expression).stream()
                        .map(member -> Match.through(expression, member))
                        .toList();
    }

    private List<Match> matchingIndices(String pattern) {
        List<Match> matches = new ArrayList<>();
        for (IndexMetadata index : catalog.indices()) {
            if (options.expandsOpen()
                    && Wildcards.matches(pattern, index.name())
                    && (!index.settings().hidden() || seesHidden(pattern))) {
                matches.add(new Match(index, null));
            }
        }
        return matches;
    }

    private List<Match> matchingAliases(String pattern) {
        return catalog.aliases().entries().stream()
                .filter(entry -> Wildcards.matches(pattern, entry.getKey()))
                .map(entry -> Match.through(entry.getKey(), entry.getValue()))
                .filter(match -> !Objects.requireNonNull(match.alias()).isHidden() || seesHidden(pattern))
                .toList();
    }

    /** As in a shell, a pattern that starts with a dot asks for hidden names. */
    private boolean seesHidden(String pattern) {
        return options.expandsHidden() || pattern.startsWith(".");
    }
}
