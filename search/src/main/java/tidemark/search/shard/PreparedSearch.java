package tidemark.search.shard;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.Query;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;
import tidemark.core.memory.MemoryBudget;
import tidemark.search.aggregation.tree.TopHitsFetchRequest;
import tidemark.search.fetch.DocumentCache;
import tidemark.search.fetch.FetchOptions;
import tidemark.search.fetch.HitFetcher;
import tidemark.search.fetch.SearchHit;
import tidemark.search.field.IndexSchema;
import tidemark.search.query.Clause;
import tidemark.search.query.QueryContext;
import tidemark.search.query.QueryDslParser;
import tidemark.search.query.SearchedShard;
import tidemark.search.query.lucene.CompoundQueries;
import tidemark.search.request.SearchRequest;
import tidemark.search.sort.HitOrder;
import tidemark.search.sort.RankedDoc;
import tidemark.search.sort.ShardSort;
import tidemark.search.suggest.ShardSuggestions;
import tidemark.search.suggest.SuggestContext;

/** A search request translated into Lucene queries for one snapshot of one shard. Not thread-safe. */
final class PreparedSearch {
    private final ShardRequest request;
    private final QueryContext context;
    private final MemoryBudget.Account memory;
    private final DocumentCache documents;
    private final Query asked;
    private final Optional<Query> visible;
    private final Query query;
    private final Query hitsQuery;
    private final ShardSort sort;
    private final ShardRescorer rescorer;

    PreparedSearch(
            ShardRequest request,
            IndexSchema schema,
            IndexSearcher searcher,
            DocumentCache documents,
            MemoryBudget.Account memory) {
        SearchRequest search = request.search();
        this.request = request;
        this.memory = memory;
        this.documents = documents;
        this.context = new QueryContext(
                        schema, searcher, request.now(), request.agreed().expansions())
                .on(new SearchedShard(
                        request.target().position(),
                        search.hits().size(),
                        aliasFilter(request),
                        request.target().roleQuery().isPresent()));
        this.asked = CompoundQueries.boosted(
                search.query().toQuery(context), request.target().boost());
        this.visible = visibility(request, context);
        this.query =
                visible.map(filter -> CompoundQueries.filtered(asked, filter)).orElse(asked);
        this.hitsQuery = search.postFilter()
                .map(filter -> CompoundQueries.filtered(query, filter.toQuery(context)))
                .orElse(query);
        this.rescorer = new ShardRescorer(search.rescores(), context);
        this.sort = search.hits().order().bind(context, request.target().position());
    }

    ShardRequest request() {
        return request;
    }

    QueryContext context() {
        return context;
    }

    MemoryBudget.Account memory() {
        return memory;
    }

    /** Matches every document that the search may see. */
    Query everything() {
        return visible.orElse(MatchAllDocsQuery.INSTANCE);
    }

    /** Matches the documents that aggregations see. */
    Query query() {
        return query;
    }

    /** Matches the documents that may become hits: {@link #query} restricted by {@code post_filter}. */
    Query hitsQuery() {
        return hitsQuery;
    }

    /** Returns a query with all the clauses that give scores, for gathering their statistics. */
    Query scoringQuery() {
        return CompoundQueries.anyOf(ImmutableList.<Query>builder()
                .add(query)
                .addAll(rescorer.queries())
                .build());
    }

    ShardRescorer rescorer() {
        return rescorer;
    }

    ShardSort sort() {
        return sort;
    }

    List<SearchHit> fetch(List<RankedDoc> docs) throws IOException {
        FetchOptions options = request.search().hits().fetch();
        return new HitFetcher(context, asked, context.innerHits(), sort, options, memory)
                .explainingWith(rescorer::explain)
                .fetch(docs, documents);
    }

    ShardSuggestions suggest() throws IOException {
        if (request.search().suggesters().isEmpty()) {
            return new ShardSuggestions(Map.of());
        }
        int shard = request.target().position();
        SuggestContext.Fetcher fetcher = docs -> {
            ShardSort byScore = HitOrder.RELEVANCE.bind(context, shard);
            return new HitFetcher(
                            context,
                            asked,
                            List.of(),
                            byScore,
                            request.search().hits().fetch(),
                            memory)
                    .fetch(docs, documents);
        };
        return request.search()
                .suggesters()
                .run(new SuggestContext(
                        context.schema(),
                        context.searcher(),
                        TermsView.LIVE.ofAll(context.searcher().getIndexReader()),
                        shard,
                        context.now(),
                        fetcher,
                        memory,
                        request.deadline()));
    }

    List<SearchHit> fetch(TopHitsFetchRequest hits) throws IOException {
        QueryContext level = hits.level().isEmpty() ? context : context.within(hits.level());
        ShardSort order = hits.options().order().bind(level, hits.shard());
        return new HitFetcher(
                        level, asked, level.innerHits(), order, hits.options().fetch(), memory)
                .fetch(hits.docs(), documents);
    }

    private static Optional<Clause> aliasFilter(ShardRequest request) {
        List<JsonNode> aliases = request.target().filters();
        return aliases.isEmpty()
                ? Optional.empty()
                : Optional.of(context -> CompoundQueries.anyOf(aliases.stream()
                        .map(filter -> QueryDslParser.parse(JsonCursor.of(filter, "filter", ErrorType.PARSING))
                                .toQuery(context))
                        .toList()));
    }

    private static Optional<Query> visibility(ShardRequest request, QueryContext context) {
        List<Query> filters = new ArrayList<>();
        if (context.schema().hasNested()) {
            filters.add(IndexSchema.scopeFilter(""));
        }
        aliasFilter(request).ifPresent(alias -> filters.add(alias.toQuery(context)));
        request.search()
                .slice()
                .map(slice -> SliceQuery.of(slice, request.target()))
                .ifPresent(filters::add);
        return filters.isEmpty() ? Optional.empty() : filters.stream().reduce(CompoundQueries::filtered);
    }
}
