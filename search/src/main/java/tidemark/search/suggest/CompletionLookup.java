package tidemark.search.suggest;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Weight;
import org.apache.lucene.search.suggest.document.CompletionQuery;
import org.apache.lucene.search.suggest.document.TopSuggestDocsCollector;
import org.apache.lucene.util.Bits;
import org.jspecify.annotations.Nullable;
import tidemark.search.sort.RankedDoc;

/** Finds the best documents of each segment for a completion query. */
final class CompletionLookup {
    /** Lucene's own queue does not grow beyond this size. */
    private static final int MAX_PATHS = 5000;

    private static final int GROWTH = 8;

    private CompletionLookup() {}

    static List<CompletionCandidate> candidates(
            CompletionQuery query, SuggestContext context, int size, boolean skipDuplicates) throws IOException {
        IndexSearcher searcher = context.searcher();
        Weight weight = query.rewrite(searcher).createWeight(searcher, ScoreMode.COMPLETE, 1);
        List<CompletionCandidate> candidates = new ArrayList<>();
        for (LeafReaderContext segment : searcher.getIndexReader().leaves()) {
            // Lucene counts paths rather than documents. One document can take many paths through its inputs, spellings
            // and contexts, and rejected paths fill the queue too. So ask for more until there are enough documents.
            boolean rejects = skipDuplicates || segment.reader().hasDeletions();
            for (int paths = 2 * size; ; paths *= GROWTH) {
                Collector found = new Collector(context.shard(), size, paths, skipDuplicates);
                BulkScorer scorer = weight.bulkScorer(segment);
                if (scorer != null) {
                    scorer.score(
                            found.getLeafCollector(segment),
                            found.wanted(segment.reader()),
                            0,
                            DocIdSetIterator.NO_MORE_DOCS);
                }
                boolean exhausted = found.pathsSeen < paths && !rejects;
                if (found.byDoc.size() == size || exhausted || paths >= MAX_PATHS) {
                    candidates.addAll(found.byDoc.values());
                    break;
                }
            }
        }
        return candidates;
    }

    /** Keeps the first documents that it receives, which are the best. */
    private static final class Collector extends TopSuggestDocsCollector {
        private final Map<Integer, CompletionCandidate> byDoc = new LinkedHashMap<>();
        private final int shard;
        private final int size;
        private final int paths;
        private int pathsSeen;

        Collector(int shard, int size, int paths, boolean skipDuplicates) {
            super(1, skipDuplicates);
            this.shard = shard;
            this.size = size;
            this.paths = paths;
        }

        /**
         * Returns the documents to accept. With {@code skip_duplicates}, a collected document's other inputs are
         * rejected, or Lucene would count their texts as already suggested.
         */
        Bits wanted(LeafReader segment) {
            Bits live = segment.getLiveDocs();
            return new Bits() {
                @Override
                public boolean get(int doc) {
                    return (live == null || live.get(doc)) && !(doSkipDuplicates() && byDoc.containsKey(doc));
                }

                @Override
                public int length() {
                    return segment.maxDoc();
                }
            };
        }

        @Override
        public int getCountToCollect() {
            return paths;
        }

        @Override
        public void collect(int doc, CharSequence input, @Nullable CharSequence context, float score) {
            pathsSeen++;
            CompletionCandidate candidate = byDoc.get(doc);
            if (candidate == null && byDoc.size() < size) {
                RankedDoc rank = new RankedDoc(shard, docBase + doc, score, List.of(), null);
                candidate = new CompletionCandidate(input.toString(), rank, new TreeSet<>());
                byDoc.put(doc, candidate);
            }
            if (candidate != null && context != null) {
                candidate.contexts().add(context.toString());
            }
        }
    }
}
