package tidemark.search.aggregation.tree;

import java.io.IOException;
import java.time.Instant;
import org.apache.lucene.index.ExitableDirectoryReader.ExitingReaderException;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.Collector;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.Weight;
import org.apache.lucene.search.join.BitSetProducer;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.FixedBitSet;
import tidemark.search.context.SoleCollector;
import tidemark.search.field.IndexSchema;
import tidemark.search.query.Clause;
import tidemark.search.query.QueryContext;

/**
 * What aggregations can use on one shard, at the top level or inside a nested path. Not thread-safe.
 *
 * @param everything the root documents that the search could match with no query, which an alias may narrow
 * @param candidates matches at least the documents that the aggregators will be given
 * @param position the index of the shard among those of the search
 * @param hasTimeout whether the search may run out of time and still return what it has collected
 * @param hasOneParent whether the aggregators have only the parent bucket 0, and so get each document at most once
 */
public record AggregationContext(
        QueryContext queries,
        Query everything,
        Query candidates,
        int position,
        BucketScope scope,
        boolean hasTimeout,
        AggregationCaches.Lease caches,
        ArrayAllocator memory,
        boolean hasOneParent) {

    /** An estimate of what Lucene allocates to read one field or one query in one segment. */
    public static final int BYTES_PER_READER = 2048;

    /** Creates the context of the top level. */
    public AggregationContext(
            QueryContext queries,
            Query everything,
            Query candidates,
            int position,
            BucketScope scope,
            boolean hasTimeout,
            AggregationCaches.Lease caches,
            ArrayAllocator memory) {
        this(queries, everything, candidates, position, scope, hasTimeout, caches, memory, true);
    }

    public boolean isSole() {
        return scope == BucketScope.SOLE_SHARD;
    }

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

    public AggregationContext at(String level) {
        return new AggregationContext(
                queries.within(level),
                everything,
                MatchAllDocsQuery.INSTANCE,
                position,
                scope,
                hasTimeout,
                caches,
                memory,
                hasOneParent);
    }

    /** Returns the context for the sub-aggregations of an aggregation that has many buckets. */
    public AggregationContext inBuckets() {
        return new AggregationContext(
                queries, everything, candidates, position, scope, hasTimeout, caches, memory, false);
    }

    /** Returns the context below buckets that may be joined later, so that even a sole shard's counts are not final. */
    public AggregationContext notFinal() {
        return new AggregationContext(
                queries,
                everything,
                candidates,
                position,
                BucketScope.EXHAUSTIVE,
                hasTimeout,
                caches,
                memory,
                hasOneParent);
    }

    /** Returns the context for aggregators that also receive documents which the query does not match. */
    public AggregationContext beyondQuery() {
        return new AggregationContext(
                queries,
                everything,
                MatchAllDocsQuery.INSTANCE,
                position,
                scope,
                hasTimeout,
                caches,
                memory,
                hasOneParent);
    }

    /**
     * Runs a collector over the candidates before the main search. If time runs out here, the main search collects
     * nothing.
     */
    public void visitCandidates(Collector collector) throws IOException {
        try {
            queries.searcher().search(new ConstantScoreQuery(candidates), new SoleCollector(collector));
        } catch (ExitingReaderException e) {
            // Time ran out while the query was being rewritten. The timer has recorded that.
        }
    }

    /** Returns the documents at this nested level. There are none if the shard does not map the path as nested. */
    public BitSetProducer documentsAtThisLevel() {
        boolean mapped = level().isEmpty() || schema().mapping().nestedPaths().contains(level());
        return mapped ? schema().scopeBits(level()) : leaf -> null;
    }

    public Weight filter(Clause clause) throws IOException {
        memory.charge(BYTES_PER_READER);
        IndexSearcher searcher = queries.searcher();
        try {
            return searcher.createWeight(
                    searcher.rewrite(clause.toQuery(queries.aside())), ScoreMode.COMPLETE_NO_SCORES, 1);
        } catch (ExitingReaderException e) {
            // No document will be collected, but a search that has timed out still shows its buckets.
            return searcher.createWeight(MatchNoDocsQuery.INSTANCE, ScoreMode.COMPLETE_NO_SCORES, 1);
        }
    }

    /** Returns the live documents of a segment that a filter matches. */
    public FixedBitSet liveMatches(Weight filter, LeafReaderContext leaf) throws IOException {
        return liveMatches(filter, leaf, memory.bits(leaf.reader().maxDoc()));
    }

    /** Works like {@link #liveMatches(Weight, LeafReaderContext)}, but overwrites and returns the given bit set. */
    public FixedBitSet liveMatches(Weight filter, LeafReaderContext leaf, FixedBitSet docs) throws IOException {
        memory.checkDeadline();
        docs.clear();
        Scorer scorer = filter.scorer(leaf);
        if (scorer != null) {
            docs.or(scorer.iterator());
        }
        Bits live = leaf.reader().getLiveDocs();
        if (live != null) {
            live.applyMask(docs, 0);
        }
        return docs;
    }

    /** Runs an aggregator over every document of this level, each with a score of 1, whatever the search's query. */
    public PartialResult aggregateAllAtThisLevel(Aggregator aggregator, boolean needsScores) throws IOException {
        Query all = level().isEmpty() ? everything : IndexSchema.scopeFilter(level());
        AggregationCollector collector = new AggregationCollector(aggregator, needsScores, memory);
        queries.searcher().search(new ConstantScoreQuery(all), new SoleCollector(collector));
        return collector.finish();
    }
}
