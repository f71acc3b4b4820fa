package tidemark.search.aggregation.tree;

import java.io.IOException;
import java.time.Instant;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.Weight;
import org.apache.lucene.search.join.BitSetProducer;
import org.apache.lucene.util.Bits;
import tidemark.search.field.IndexSchema;
import tidemark.search.query.Clause;
import tidemark.search.query.QueryContext;

/**
 * What aggregations may use on one shard, at the root or inside a nested path. For one thread.
 *
 * @param everything the root documents that the search could match with no query, which an alias may narrow
 * @param position the place of the shard among those of the search
 * @param isSole whether the search has no other shard, so that this one's counts are final
 */
public record ShardScope(
        QueryContext queries,
        Query everything,
        int position,
        boolean isSole,
        GlobalOrdinals ordinals,
        Allocator memory) {

    public IndexSchema schema() {
        return queries.schema();
    }

    public IndexReader reader() {
        return queries.searcher().getIndexReader();
    }

    public Instant now() {
        return queries.now();
    }

    /** The nested path whose objects are being collected; empty at the root. */
    public String level() {
        return queries.nestedPath();
    }

    public ShardScope at(String level) {
        return new ShardScope(queries.within(level), everything, position, isSole, ordinals, memory);
    }

    /** A path that the shard does not map as nested has no documents. */
    public BitSetProducer documentsAtThisLevel() {
        boolean mapped = level().isEmpty() || schema().mapping().nestedPaths().contains(level());
        return mapped ? schema().scopeBits(level()) : leaf -> null;
    }

    public Weight filter(Clause clause) throws IOException {
        IndexSearcher searcher = queries.searcher();
        // In a context of its own, so that hits do not report its named queries.
        Query query = clause.toQuery(new QueryContext(schema(), searcher, now()).within(level()));
        return searcher.createWeight(searcher.rewrite(query), ScoreMode.COMPLETE_NO_SCORES, 1);
    }

    /** Feeds an aggregator every document of this level, each with a score of 1, whatever the search's query. */
    public void collectAllAtThisLevel(Aggregator aggregator) throws IOException {
        Query all = level().isEmpty() ? everything : IndexSchema.scopeFilter(level());
        IndexSearcher searcher = queries.searcher();
        Weight weight = searcher.createWeight(searcher.rewrite(all), ScoreMode.COMPLETE_NO_SCORES, 1);
        for (LeafReaderContext leaf : reader().leaves()) {
            Scorer scorer = weight.scorer(leaf);
            Bits live = leaf.reader().getLiveDocs();
            DocIdSetIterator docs = scorer == null ? DocIdSetIterator.empty() : scorer.iterator();
            LeafAggregator documents = aggregator.leaf(leaf);
            for (int doc = docs.nextDoc(); doc != DocIdSetIterator.NO_MORE_DOCS; doc = docs.nextDoc()) {
                if (live == null || live.get(doc)) {
                    documents.collect(doc, 0, 1);
                }
            }
            documents.finish();
        }
    }
}
