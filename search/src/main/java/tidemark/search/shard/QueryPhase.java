package tidemark.search.shard;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.lucene.index.QueryTimeoutImpl;
import org.apache.lucene.search.Collector;
import org.apache.lucene.search.CollectorManager;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MultiCollector;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TopFieldCollector;
import tidemark.search.aggregation.tree.Allocator;
import tidemark.search.aggregation.tree.GlobalOrdinals;
import tidemark.search.aggregation.tree.Partial;
import tidemark.search.aggregation.tree.ShardScope;
import tidemark.search.aggregation.tree.TreeCollector;
import tidemark.search.fetch.HitOptions;
import tidemark.search.request.SearchRequest;
import tidemark.search.sort.RankedDoc;

/** One run of a search's query over one shard, which feeds the hits, the count and the aggregations. */
final class QueryPhase {
    private final PreparedSearch prepared;
    private final SearchRequest search;
    private final IndexSearcher searcher;
    private boolean terminatedEarly;

    QueryPhase(PreparedSearch prepared) {
        this.prepared = prepared;
        this.search = prepared.request().search();
        this.searcher = prepared.context().searcher();
    }

    ShardResult run(GlobalOrdinals ordinals) throws IOException {
        search.timeout().ifPresent(timeout -> searcher.setTimeout(new QueryTimeoutImpl(timeout.toMillis())));
        HitOptions options = search.hits();
        boolean scoresApart = options.trackScores() && !options.order().isByRelevance() && options.size() > 0;
        Selection selection = Selection.of(prepared);
        BestScore bestScore = new BestScore();
        Collector hits = MultiCollector.wrap(selection.collector(), scoresApart ? bestScore : null);
        TreeCollector aggregations = search.aggregations().isEmpty() ? null : aggregations(ordinals);
        if (aggregations != null && search.postFilter().isPresent()) {
            collect(prepared.query(), aggregations);
            collect(prepared.hitsQuery(), hits);
        } else {
            collect(prepared.hitsQuery(), MultiCollector.wrap(hits, aggregations));
        }
        Selection.Found found = selection.finish();
        List<RankedDoc> best = scoresApart ? withScores(found.best()) : found.best();
        List<RankedDoc> page = best.subList(Math.min(options.from(), best.size()), best.size());
        Partial partial = aggregations == null ? null : aggregations.finish();
        long workingBytes = prepared.memory().chargedBytes();
        return new ShardResult(
                best,
                prepared.request().isSole() && options.size() > 0 ? prepared.fetch(page) : List.of(),
                found.total(),
                options.order().isByRelevance() && !best.isEmpty()
                        ? best.getFirst().score()
                        : bestScore.value(),
                searcher.timedOut(),
                terminatedEarly,
                prepared.context().expansions(),
                partial,
                prepared.suggest(),
                workingBytes);
    }

    private TreeCollector aggregations(GlobalOrdinals ordinals) throws IOException {
        return search.aggregations()
                .collector(new ShardScope(
                        prepared.context(),
                        prepared.everything(),
                        prepared.request().target().position(),
                        prepared.request().isSole(),
                        ordinals,
                        new Allocator(prepared.memory()::charge)));
    }

    private void collect(Query query, Collector collector) throws IOException {
        Gate gate = Gate.isNeededBy(search) ? new Gate(collector, search) : null;
        // The searcher has no executor, so it asks for one collector only.
        searcher.search(query, new CollectorManager<Collector, Collector>() {
            @Override
            public Collector newCollector() {
                return gate == null ? collector : gate;
            }

            @Override
            public Collector reduce(Collection<Collector> finished) {
                return collector;
            }
        });
        terminatedEarly |= gate != null && gate.terminatedEarly();
    }

    private List<RankedDoc> withScores(List<RankedDoc> best) throws IOException {
        ScoreDoc[] scored =
                best.stream().map(doc -> new ScoreDoc(doc.doc(), Float.NaN)).toArray(ScoreDoc[]::new);
        TopFieldCollector.populateScores(scored, searcher, prepared.query());
        return IntStream.range(0, scored.length)
                .mapToObj(i -> best.get(i).withScore(scored[i].score))
                .toList();
    }
}
