package tidemark.search.shard;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.lucene.index.ExitableDirectoryReader.ExitingReaderException;
import org.apache.lucene.search.Collector;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MultiCollector;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TopFieldCollector;
import org.jspecify.annotations.Nullable;
import tidemark.search.aggregation.tree.AggregationCaches;
import tidemark.search.aggregation.tree.AggregationCollector;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.ArrayAllocator;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.context.SoleCollector;
import tidemark.search.fetch.HitOptions;
import tidemark.search.request.SearchRequest;
import tidemark.search.sort.RankedDoc;

/**
 * Runs the query phase on one shard, and collects the top documents, the count and the aggregations. That takes one
 * pass over the matches, or two if the search has both aggregations and a {@code post_filter}. A
 * {@link SortCutoff} makes further passes over a few of them, and matches that are cheap to count get a pass for that.
 */
final class QueryPhase {
    /** Collecting this many matches costs no more than a second pass that counts them. */
    private static final int FEW_MATCHES = 256;

    private final PreparedSearch prepared;
    private final SearchRequest search;
    private final IndexSearcher searcher;
    private final ShardTimer timer;
    private final @Nullable QueryProfiler profiler;
    private boolean terminatedEarly;

    QueryPhase(PreparedSearch prepared, TimedSearcher timed) {
        this.timer = timed.timer();
        this.profiler = prepared.request().search().profile() ? new QueryProfiler(timed) : null;
        this.prepared = prepared;
        this.search = prepared.request().search();
        this.searcher = prepared.context().searcher();
    }

    ShardResult run(AggregationCaches.Lease caches) throws IOException {

        HitOptions options = search.hits();
        boolean scoresApart = options.trackScores() && !options.order().isByRelevance() && options.size() > 0;
        AggregationCollector aggregations = search.aggregations().isEmpty() ? null : aggregations(caches);
        AggregationCollector alongside = search.postFilter().isPresent() ? null : aggregations;
        boolean visitsAll = alongside != null || scoresApart;
        TopDocsSelector selection = TopDocsSelector.of(prepared, visitsAll);
        MaxScoreCollector bestScore = new MaxScoreCollector();
        if (aggregations != null && alongside == null) {
            collect(prepared.query(), aggregations);
        }
        TopDocsSelector.Found found = null;
        if (selection instanceof TopDocsSelector.Best top
                && !visitsAll
                && profiler == null
                && !LimitingCollector.isNeededBy(search)) {
            found = top.sort().skipsCheaply() ? collectThenCount(top) : collectWithinCutoff(top);
        }
        if (found == null) {
            collect(
                    prepared.hitsQuery(),
                    alongside != null && selection instanceof TopDocsSelector.CountOnly count
                            ? new CountingCollector(count.collector(), alongside)
                            : MultiCollector.wrap(selection.collector(), scoresApart ? bestScore : null, alongside));
        }
        PartialResult partial = aggregations == null ? null : aggregations.finish();
        timer.endQueryPhase();
        found = found == null ? selection.finish() : found;
        List<RankedDoc> best =
                scoresApart ? withScores(found.best()) : prepared.rescorer().rescore(found.best(), options.window());
        List<RankedDoc> page = best.subList(Math.min(options.from(), best.size()), best.size());

        // Even an empty page is fetched, because that validates the fetch options. After a timeout this is skipped,
        // because preparing the fetch may rewrite the query that has just timed out.
        boolean fetches = prepared.request().isSole() && options.size() > 0 && !(page.isEmpty() && timer.hasFired());
        long workingBytes = prepared.memory().chargedBytes();
        return new ShardResult(
                best,
                fetches ? prepared.fetch(page) : List.of(),
                found.total(),
                options.order().isByRelevance() && !best.isEmpty()
                        ? best.getFirst().score()
                        : bestScore.value(),
                timer.hasFired(),
                terminatedEarly,
                prepared.context().expansions(),
                partial,
                prepared.suggest(),
                profiler == null ? null : profiler.toJson(prepared.request().target()),
                workingBytes);
    }

    private AggregationCollector aggregations(AggregationCaches.Lease caches) throws IOException {
        return search.aggregations()
                .collector(new AggregationContext(
                        prepared.context(),
                        prepared.everything(),
                        prepared.query(),
                        prepared.request().target().position(),
                        prepared.request().scope(),
                        search.timeout().isPresent(),
                        caches,
                        new ArrayAllocator(
                                prepared.memory()::charge, prepared.request().deadline()::check)));
    }

    /** Returns the top documents and the count, or null if no cutoff leaves enough documents to fill the page. */
    private TopDocsSelector.@Nullable Found collectWithinCutoff(TopDocsSelector.Best selection) throws IOException {
        try {
            SortCutoff cutoff = SortCutoff.of(
                    searcher,
                    prepared.hitsQuery(),
                    selection.sort().sort().getSort()[0],
                    selection.after() == null ? null : selection.sort().firstValue(selection.after()),
                    selection.wanted(),
                    search.countUpTo() == Integer.MAX_VALUE);
            for (Query narrowed; cutoff != null && (narrowed = cutoff.next()) != null; ) {
                // The cutoff leaves so few matches that skipping does not pay.
                TopDocsSelector.Best attempt = selection.countingUpTo(Integer.MAX_VALUE);
                collect(narrowed, attempt.collector());
                TopDocsSelector.Found found = attempt.finish();
                if (!timer.hasFired() && found.best().size() < selection.wanted()) {
                    continue;
                }
                return withCount(found);
            }
        } catch (ExitingReaderException e) {
            // Time ran out while the points index was being read. The timer has recorded that.
        } catch (IndexSearcher.TooManyClauses e) {
            // The cutoff adds clauses, so the query may still be within the limit without it.
        }
        return null;
    }

    /**
     * Finds the top documents without counting, so that Lucene may skip those that cannot win from the start. Returns
     * null if counting them apart would cost more than that saves.
     */
    private TopDocsSelector.@Nullable Found collectThenCount(TopDocsSelector.Best selection) throws IOException {
        if (search.countUpTo() <= FEW_MATCHES || !SortCutoff.isCheapToRepeat(prepared.hitsQuery(), true)) {
            return null;
        }
        TopDocsSelector.Best skipping = selection.countingUpTo(FEW_MATCHES);
        collect(prepared.hitsQuery(), skipping.collector());
        TopDocsSelector.Found found = skipping.finish();
        return found.total().exact() ? found : withCount(found);
    }

    /** Counts the matches in a pass of their own. */
    private TopDocsSelector.Found withCount(TopDocsSelector.Found found) throws IOException {
        HitCountCollector counter = new HitCountCollector(search.countUpTo());
        if (search.countUpTo() != SearchRequest.NO_COUNT) {
            collect(prepared.hitsQuery(), counter);
        }
        // After a timeout, the count may have got less far than the search for the top documents did.
        return counter.total().value() < found.total().value() && timer.hasFired()
                ? found
                : new TopDocsSelector.Found(found.best(), counter.total());
    }

    private void collect(Query query, Collector collector) throws IOException {
        LimitingCollector gate = LimitingCollector.isNeededBy(search) ? new LimitingCollector(collector, search) : null;
        try {
            Collector outermost = gate == null ? collector : gate;
            if (profiler == null) {
                searcher.search(query, new SoleCollector(outermost));
            } else {
                profiler.search(query, outermost);
            }
        } catch (ExitingReaderException e) {
            // Time ran out while the query was being rewritten. The timer has recorded that.
        }
        terminatedEarly |= gate != null && gate.terminatedEarly();
    }

    private List<RankedDoc> withScores(List<RankedDoc> best) throws IOException {
        if (best.isEmpty()) {
            return best;
        }
        ScoreDoc[] scored =
                best.stream().map(doc -> new ScoreDoc(doc.doc(), Float.NaN)).toArray(ScoreDoc[]::new);
        TopFieldCollector.populateScores(scored, searcher, prepared.query());
        return IntStream.range(0, scored.length)
                .mapToObj(i -> best.get(i).withScore(scored[i].score))
                .toList();
    }
}
