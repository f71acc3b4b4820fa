package tidemark.search.shard;

import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.index.Term;
import tidemark.search.query.Expansions;
import tidemark.search.sort.SortValue;

/**
 * What shards must share in order to match and score as one shard would.
 *
 * @param fields counts for scoring; where there are none, each shard uses its own
 */
public record Agreement(Expansions expansions, Map<String, FieldCounts> fields, Map<Word, WordCounts> words) {
    public static final Agreement NONE = new Agreement(Expansions.NONE, Map.of(), Map.of());

    public record Word(String field, SortValue.Bytes term) {
        static Word of(Term term) {
            return new Word(term.field(), (SortValue.Bytes) SortValue.of(term.bytes()));
        }
    }

    public record WordCounts(long documents, long occurrences) {
        WordCounts plus(WordCounts other) {
            return new WordCounts(documents + other.documents, occurrences + other.occurrences);
        }
    }

    /** Of one field: all documents, those with the field, its words, and its distinct words in each document. */
    public record FieldCounts(long allDocuments, long documents, long occurrences, long postings) {
        FieldCounts plus(FieldCounts other) {
            return new FieldCounts(
                    allDocuments + other.allDocuments,
                    documents + other.documents,
                    occurrences + other.occurrences,
                    postings + other.postings);
        }
    }

    public static Agreement among(List<Agreement> shards) {
        Map<String, FieldCounts> fields = new HashMap<>();
        Map<Word, WordCounts> words = new HashMap<>();
        for (Agreement shard : shards) {
            shard.fields.forEach((field, counts) -> fields.merge(field, counts, FieldCounts::plus));
            shard.words.forEach((word, counts) -> words.merge(word, counts, WordCounts::plus));
        }
        return new Agreement(Expansions.merge(Lists.transform(shards, Agreement::expansions)), fields, words);
    }

    public Agreement with(Expansions settled) {
        return new Agreement(settled, fields, words);
    }
}
