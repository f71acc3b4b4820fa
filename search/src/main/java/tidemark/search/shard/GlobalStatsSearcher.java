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

/** A searcher that scores with the term statistics of all shards, where they are available. Not thread-safe. */
final class GlobalStatsSearcher extends TimedSearcher {
    private final GlobalTermStats agreed;
    private final boolean isRestricted;
    private final Set<Term> scoredTerms = new HashSet<>();

    /** With {@link TermsView#RESTRICTED}, the reader is a {@link RoleFilter}'s, and statistics count only what it shows. */
    GlobalStatsSearcher(
            IndexReader reader, GlobalTermStats agreed, ShardTimer timer, FilterIndexes indexes, TermsView view)
            throws IOException {
        super(reader, timer, indexes, view);
        this.isRestricted = view == TermsView.RESTRICTED;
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
                ? ownStatistics(field)
                : new CollectionStatistics(
                        field, all.allDocuments(), all.documents(), all.occurrences(), all.postings());
    }

    /** Gathers this shard's statistics for every term and field that scoring the query may need on any shard. */
    GlobalTermStats survey(Query query, TermExpansions expansions) throws IOException {
        // Rewriting can add terms, but it also drops clauses that cannot match on this shard, and their terms are still
        // needed.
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
            CollectionStatistics own = ownStatistics(field);
            if (own != null) {
                fields.put(
                        field,
                        new GlobalTermStats.FieldCounts(
                                own.maxDoc(), own.docCount(), own.sumTotalTermFreq(), own.sumDocFreq()));
            }
        }
        return new GlobalTermStats(expansions, fields, words, agreed.mixedFloats());
    }

    /**
     * Term counts that cover only the visible documents need a field's count to match, or every term would seem rare. The
     * average length of the field stays that of the whole shard, since finding another would mean reading every norm.
     */
    private @Nullable CollectionStatistics ownStatistics(String field) throws IOException {
        CollectionStatistics all = super.collectionStatistics(field);
        if (all == null || !isRestricted) {
            return all;
        }
        int visible = Math.max(1, getIndexReader().numDocs());
        long documents = Math.min(visible, all.docCount());
        double share = (double) documents / all.docCount();
        long postings = Math.max(documents, Math.round(share * all.sumDocFreq()));
        return new CollectionStatistics(
                field, visible, documents, Math.max(postings, Math.round(share * all.sumTotalTermFreq())), postings);
    }
}
