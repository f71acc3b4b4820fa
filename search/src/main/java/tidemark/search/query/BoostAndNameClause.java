package tidemark.search.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.lucene.search.Query;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.search.query.lucene.CompoundQueries;

/**
 * Wraps a query with the options that every query accepts: {@code boost}, and {@code _name} for
 * {@code matched_queries}.
 */
record BoostAndNameClause(Clause clause, float boost, Optional<String> name) implements Clause {

    /**
     * Reads {@code boost} and {@code _name}, and passes the other options to the parser under the query's name, so that
     * errors mention it.
     */
    static Clause parse(JsonCursor options, String queryName, Function<JsonCursor, Clause> parser) {
        if (!options.node().isObject()) {
            throw options.error(
                    "[" + queryName + "] query malformed, expected an object under [" + options.name() + "]");
        }
        JsonCursor all = JsonCursor.of(options.node(), queryName, ErrorType.PARSING);
        if (!options.node().has("boost") && !options.node().has("_name")) {
            return parser.apply(all);
        }
        ObjectNode rest = Json.object().setAll((ObjectNode) options.node());
        rest.remove(List.of("boost", "_name"));
        return new BoostAndNameClause(
                parser.apply(JsonCursor.of(rest, queryName, ErrorType.PARSING)),
                QueryOptions.notNegative(all, "boost", 1),
                QueryOptions.string(all, "_name"));
    }

    @Override
    public Query toQuery(QueryContext context) {
        Query query = CompoundQueries.boosted(clause.toQuery(context), boost);
        name.ifPresent(label -> context.name(label, query));
        return query;
    }
}
