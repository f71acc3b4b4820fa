package tidemark.search.shard;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.lucene.index.FieldInfos;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.CollectionStatistics;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.TermStatistics;
import org.jspecify.annotations.Nullable;
import tidemark.search.query.TermExpansions;

/** Scores with the counts that all shards agreed on, where there are any. For one thread. */
final class GlobalStatsSearcher extends TimedSearcher {
    private final GlobalTermStats agreed;
    private final Set<Term> scoredTerms = new HashSet<>();

    GlobalStatsSearcher(IndexReader reader, GlobalTermStats agreed, ShardTimer timer) throws IOException {
        super(reader, timer);
        this.agreed = agreed;
    }

    @Override
    public TermStatistics termStatistics(Term term, int documents, long occurrences) throws IOException {
        scoredTerms.add(term);
        GlobalTermStats.WordCounts all =
                agreed.words().isEmpty() ? null : agreed.words().get(GlobalTermStats.Word.of(term));
        return all == null
                ? super.termStatistics(term, documents, occurrences)
                : new TermStatistics(term.bytes(), all.documents(), all.occurrences());
    }

    @Override
    public @Nullable CollectionStatistics collectionStatistics(String field) throws IOException {
        GlobalTermStats.FieldCounts all = agreed.fields().get(field);
        return all == null
                ? super.collectionStatistics(field)
                : new CollectionStatistics(
                        field, all.allDocuments(), all.documents(), all.occurrences(), all.postings());
    }

    /** This shard's own counts, for everything that scoring the query asks about here or might on another shard. */
    GlobalTermStats survey(Query query, TermExpansions expansions) throws IOException {
        // Rewriting may find terms, but also drops the clauses that cannot match here, whose terms count all the same.
        query.visit(QueryVisitor.termCollector(scoredTerms));
        createWeight(rewrite(query), ScoreMode.COMPLETE, 1);
        IndexReader reader = getIndexReader();
        Map<GlobalTermStats.Word, GlobalTermStats.WordCounts> words = new HashMap<>();
        for (Term term : scoredTerms) {
            int documents = reader.docFreq(term);
            if (documents > 0) {
                words.put(
                        GlobalTermStats.Word.of(term),
                        new GlobalTermStats.WordCounts(documents, reader.totalTermFreq(term)));
            }
        }
        Map<String, GlobalTermStats.FieldCounts> fields = new HashMap<>();
        for (String field : FieldInfos.getIndexedFields(reader)) {
            CollectionStatistics own = super.collectionStatistics(field);
            if (own != null) {
                fields.put(
                        field,
                        new GlobalTermStats.FieldCounts(
                                own.maxDoc(), own.docCount(), own.sumTotalTermFreq(), own.sumDocFreq()));
            }
        }
        return new GlobalTermStats(expansions, fields, words, agreed.mixedFloats());
    }
}
