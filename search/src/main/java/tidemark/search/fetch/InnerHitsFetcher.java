package tidemark.search.fetch;

import com.google.common.collect.ImmutableSet;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.TopDocsCollector;
import tidemark.core.memory.MemoryBudget;
import tidemark.search.query.InnerHitsRequest;
import tidemark.search.query.QueryContext;
import tidemark.search.query.lucene.DocumentMatcher;
import tidemark.search.sort.RankedDoc;
import tidemark.search.sort.ShardSort;

/** Finds, for each hit, the nested objects that one {@code nested} query matched in it. Not thread-safe. */
final class InnerHitsFetcher {
    private static final ImmutableSet<String> KEYS = HitOptions.keysAnd("name", "ignore_unmapped");

    private final String name;
    private final HitOptions options;
    private final ShardSort sort;
    private final DocumentMatcher matcher;
    private final HitFetcher fetcher;

    InnerHitsFetcher(InnerHitsRequest request, QueryContext outer, int shard, MemoryBudget.Account memory)
            throws IOException {
        QueryContext context = outer.within(request.path());
        name = request.name();
        options = HitOptions.parse(request.options().allowing(KEYS), HitOptions.INNER_SIZE);
        options.checkInnerWindow(context.schema().metadata().settings(), "inner hit definition", name);
        sort = options.order().bind(context, shard);
        matcher = new DocumentMatcher(context.searcher(), request.query(), ScoreMode.COMPLETE);
        fetcher = new HitFetcher(context, request.query(), request.children(), sort, options.fetch(), memory);
    }

    String name() {
        return name;
    }

    /** Fetches the inner hits among the doc IDs from {@code first} (inclusive) to {@code parent} (exclusive). */
    SearchHits fetch(LeafReaderContext segment, int first, int parent, HitSourceReader contents) throws IOException {
        int window = (int) Math.max(1, Math.min(options.window(), parent - first));
        TopDocsCollector<?> best = sort.collector(window, null, Integer.MAX_VALUE);
        LeafCollector leaf = best.getLeafCollector(segment);
        leaf.setScorer(new Scorable() {
            @Override
            public float score() throws IOException {
                return matcher.score();
            }
        });
        float[] scores = new float[parent - first];
        float maxScore = Float.NaN;
        for (int doc = matcher.next(segment, first, parent);
                doc < parent;
                doc = matcher.next(segment, doc + 1, parent)) {
            scores[doc - first] = matcher.score();
            maxScore = SearchHits.maxScore(maxScore, scores[doc - first]);
            leaf.collect(doc);
        }
        List<RankedDoc> page = Arrays.stream(best.topDocs(options.from(), options.size()).scoreDocs)
                .map(sort::rank)
                .map(doc -> options.trackScores() ? doc.withScore(scores[doc.doc() - segment.docBase - first]) : doc)
                .toList();
        return new SearchHits(
                new TotalHits(best.getTotalHits(), true),
                options.showsMaxScore() && options.size() > 0 ? maxScore : Float.NaN,
                fetcher.fetch(page, contents));
    }
}
