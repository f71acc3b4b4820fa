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
import tidemark.search.query.Expansions;

/** Scores with the counts that all shards agreed on, where there are any. For one thread. */
final class AgreedSearcher extends TimedSearcher {
    private final Agreement agreed;
    private final Set<Term> scoredTerms = new HashSet<>();

    AgreedSearcher(IndexReader reader, Agreement agreed, ShardTimer timer) throws IOException {
        super(reader, timer);
        this.agreed = agreed;
    }

    @Override
    public TermStatistics termStatistics(Term term, int documents, long occurrences) throws IOException {
        scoredTerms.add(term);
        Agreement.WordCounts all =
                agreed.words().isEmpty() ? null : agreed.words().get(Agreement.Word.of(term));
        return all == null
                ? super.termStatistics(term, documents, occurrences)
                : new TermStatistics(term.bytes(), all.documents(), all.occurrences());
    }

    @Override
    public @Nullable CollectionStatistics collectionStatistics(String field) throws IOException {
        Agreement.FieldCounts all = agreed.fields().get(field);
        return all == null
                ? super.collectionStatistics(field)
                : new CollectionStatistics(
                        field, all.allDocuments(), all.documents(), all.occurrences(), all.postings());
    }

    /** This shard's own counts, for everything that scoring the query asks about here or might on another shard. */
    Agreement survey(Query query, Expansions expansions) throws IOException {
        // Rewriting may find terms, but also drops the clauses that cannot match here, whose terms count all the same.
        query.visit(QueryVisitor.termCollector(scoredTerms));
        createWeight(rewrite(query), ScoreMode.COMPLETE, 1);
        IndexReader reader = getIndexReader();
        Map<Agreement.Word, Agreement.WordCounts> words = new HashMap<>();
        for (Term term : scoredTerms) {
            int documents = reader.docFreq(term);
            if (documents > 0) {
                words.put(Agreement.Word.of(term), new Agreement.WordCounts(documents, reader.totalTermFreq(term)));
            }
        }
        Map<String, Agreement.FieldCounts> fields = new HashMap<>();
        for (String field : FieldInfos.getIndexedFields(reader)) {
            CollectionStatistics own = super.collectionStatistics(field);
            if (own != null) {
                fields.put(
                        field,
                        new Agreement.FieldCounts(
                                own.maxDoc(), own.docCount(), own.sumTotalTermFreq(), own.sumDocFreq()));
            }
        }
        return new Agreement(expansions, fields, words, agreed.mixedFloats());
    }
}
