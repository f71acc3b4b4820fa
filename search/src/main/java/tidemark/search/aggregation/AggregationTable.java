package tidemark.search.aggregation;

import static java.util.Map.entry;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Spelling;
import tidemark.core.json.JsonCursor;
import tidemark.search.aggregation.bucket.Filter;
import tidemark.search.aggregation.bucket.Filters;
import tidemark.search.aggregation.bucket.Global;
import tidemark.search.aggregation.bucket.Histogram;
import tidemark.search.aggregation.bucket.Missing;
import tidemark.search.aggregation.bucket.Nested;
import tidemark.search.aggregation.bucket.Ranges;
import tidemark.search.aggregation.bucket.ReverseNested;
import tidemark.search.aggregation.bucket.Terms;
import tidemark.search.aggregation.composite.Composite;
import tidemark.search.aggregation.metric.Cardinality;
import tidemark.search.aggregation.metric.Percentiles;
import tidemark.search.aggregation.metric.Statistic;
import tidemark.search.aggregation.metric.Stats;
import tidemark.search.aggregation.metric.TopHits;
import tidemark.search.aggregation.metric.ValueCount;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.Branches;
import tidemark.search.aggregation.tree.Declaration;

/** The table of all aggregations, and the reading of a tree of them from JSON. */
final class AggregationTable {
    private static final int MAX_DEPTH = 100;
    private static final int MAX_AGGREGATIONS = 10_000;

    private static final Map<String, Function<Declaration, Aggregation>> PARSERS = Map.ofEntries(
            entry("avg", Statistic::parse),
            entry("cardinality", Cardinality::parse),
            entry("composite", Composite::parse),
            entry("date_histogram", Histogram::ofDates),
            entry("date_range", Ranges::parse),
            entry("extended_stats", Stats::parseExtended),
            entry("filter", Filter::parse),
            entry("filters", Filters::parse),
            entry("global", Global::parse),
            entry("histogram", Histogram::ofNumbers),
            entry("ip_range", Ranges::parse),
            entry("max", Statistic::parse),
            entry("min", Statistic::parse),
            entry("missing", Missing::parse),
            entry("nested", Nested::parse),
            entry("percentile_ranks", Percentiles::parseRanks),
            entry("percentiles", Percentiles::parse),
            entry("range", Ranges::parse),
            entry("reverse_nested", ReverseNested::parse),
            entry("stats", Stats::parse),
            entry("sum", Statistic::parse),
            entry("terms", Terms::parse),
            entry("top_hits", TopHits::parse),
            entry("value_count", ValueCount::parse));

    private int declared;

    private AggregationTable() {}

    static Branches parse(JsonCursor aggregations) {
        return new AggregationTable().branches(aggregations.failingAs(ErrorType.PARSING), List.of());
    }

    private Branches branches(JsonCursor aggregations, List<String> ancestors) {
        List<Branches.Branch> branches = new ArrayList<>();
        for (JsonCursor named : aggregations.fields().values()) {
            if (ancestors.size() >= MAX_DEPTH || ++declared > MAX_AGGREGATIONS) {
                throw ErrorType.ILLEGAL_ARGUMENT.exception("A search may hold at most [" + MAX_AGGREGATIONS
                        + "] aggregations, and their nested depth may not exceed [" + MAX_DEPTH + "]");
            }
            branches.add(branch(named, ancestors));
        }
        return new Branches(List.copyOf(branches));
    }

    private Branches.Branch branch(JsonCursor named, List<String> ancestors) {
        String name = named.name();
        if (name.isEmpty() || CharMatcher.anyOf("[]>").matchesAnyOf(name)) {
            throw named.error("Invalid aggregation name [" + name + "]. Aggregation names can contain any character"
                    + " except '[', ']', and '>'");
        }
        if (named.has("aggs") && named.has("aggregations")) {
            throw named.error("Found two sub aggregation definitions under [" + name + "]");
        }
        JsonCursor options = options(named);
        Function<Declaration, Aggregation> parser = PARSERS.get(options.name());
        if (parser == null) {
            throw named.error("Unknown aggregation type [" + options.name() + "]"
                    + Spelling.hint(options.name(), PARSERS.keySet()) + "; the supported types are "
                    + new TreeSet<>(PARSERS.keySet()));
        }
        List<String> path =
                Stream.concat(ancestors.stream(), Stream.of(options.name())).toList();
        Branches inner = named.optional("aggs")
                .or(() -> named.optional("aggregations"))
                .map(inside -> branches(inside, path))
                .orElse(Branches.NONE);
        Aggregation aggregation =
                parser.apply(new Declaration(name, options.failingAs(ErrorType.X_CONTENT_PARSE), inner, ancestors));
        JsonNode meta = named.optional("meta").map(JsonCursor::node).orElse(null);
        if (meta != null && !meta.isObject()) {
            throw named.error("[meta] of [" + name + "] must be an object");
        }
        return new Branches.Branch(name, aggregation, meta, aggregation.needsScores() || inner.needsScores());
    }

    private static JsonCursor options(JsonCursor named) {
        Map<String, JsonCursor> types = named.fields();
        types.keySet().removeAll(List.of("aggs", "aggregations", "meta"));
        if (types.isEmpty()) {
            throw named.error("Missing definition for aggregation [" + named.name() + "]");
        }
        if (types.size() > 1) {
            throw named.error("Found two aggregation type definitions in [" + named.name() + "]: " + types.keySet());
        }
        return types.values().iterator().next();
    }
}
