package tidemark.search.shard;

import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.lucene.index.Term;
import tidemark.core.mapping.FieldMapping;
import tidemark.core.mapping.FieldType;
import tidemark.core.mapping.Mapping;
import tidemark.core.mapping.NumericType;
import tidemark.core.mapping.Property;
import tidemark.search.query.TermExpansions;
import tidemark.search.sort.SortValue;

/**
 * The statistics and choices that shards must share in order to match and score as a single shard would.
 *
 * @param fields the field statistics for scoring; if there are none, each shard uses its own
 * @param mixedFloats the fields that are a 32-bit float in one index and a dynamically mapped number in another
 */
public record GlobalTermStats(
        TermExpansions expansions,
        Map<String, FieldCounts> fields,
        Map<Word, WordCounts> words,
        Set<String> mixedFloats) {
    public static final GlobalTermStats NONE = new GlobalTermStats(TermExpansions.NONE, Map.of(), Map.of(), Set.of());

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

    /** The statistics of one field: Lucene's maxDoc, docCount, sumTotalTermFreq and sumDocFreq. */
    public record FieldCounts(long allDocuments, long documents, long occurrences, long postings) {
        FieldCounts plus(FieldCounts other) {
            return new FieldCounts(
                    allDocuments + other.allDocuments,
                    documents + other.documents,
                    occurrences + other.occurrences,
                    postings + other.postings);
        }
    }

    /** Returns the part that follows from the mappings alone, before any shard is asked. */
    public static GlobalTermStats ofMappings(List<ShardTarget> targets) {
        Map<UUID, Mapping> mappings = new HashMap<>();
        targets.forEach(
                target -> mappings.put(target.index().uuid(), target.index().mapping()));
        if (mappings.size() < 2) {
            return NONE;
        }
        Set<String> floats = new HashSet<>();
        Set<String> guessed = new HashSet<>();
        for (Mapping mapping : mappings.values()) {
            for (Property property : mapping.properties()) {
                if (mapping.field(property.name()).map(FieldMapping::type).orElse(null)
                        instanceof FieldType.Numeric number) {
                    if (number.guessed() && !number.kind().isWhole()) {
                        guessed.add(property.name());
                    } else if (number.kind() == NumericType.FLOAT) {
                        floats.add(property.name());
                    }
                }
            }
        }
        floats.retainAll(guessed);
        return new GlobalTermStats(TermExpansions.NONE, Map.of(), Map.of(), floats);
    }

    public static GlobalTermStats among(List<GlobalTermStats> shards) {
        Set<String> mixedFloats = new HashSet<>();
        Map<String, FieldCounts> fields = new HashMap<>();
        Map<Word, WordCounts> words = new HashMap<>();
        for (GlobalTermStats shard : shards) {
            mixedFloats.addAll(shard.mixedFloats);
            shard.fields.forEach((field, counts) -> fields.merge(field, counts, FieldCounts::plus));
            shard.words.forEach((word, counts) -> words.merge(word, counts, WordCounts::plus));
        }
        return new GlobalTermStats(
                TermExpansions.merge(Lists.transform(shards, GlobalTermStats::expansions)), fields, words, mixedFloats);
    }

    public GlobalTermStats with(TermExpansions settled) {
        return new GlobalTermStats(settled, fields, words, mixedFloats);
    }
}
