package tidemark.search.analysis.chinese;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.DisjunctionMaxQuery;
import org.apache.lucene.search.MultiPhraseQuery;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import tidemark.search.analysis.chinese.SyllableSplitter.Slot;

/**
 * Builds one {@code match} query for the {@code pinyin} analyzer. Each run of the query becomes a phrase, in any of its
 * likely readings. Han characters match by sound, and score much higher where the characters themselves match.
 */
final class PinyinQueryBuilder {
    private static final float HOMOPHONE = 0.05f;

    private PinyinQueryBuilder() {}

    static Query of(String field, List<List<Unigram>> runs, IntUnaryOperator required) {
        if (runs.size() == 1) {
            return phrase(field, runs.getFirst());
        }
        BooleanQuery.Builder words = new BooleanQuery.Builder();
        runs.forEach(run -> words.add(phrase(field, run), Occur.SHOULD));
        words.setMinimumNumberShouldMatch(required.applyAsInt(runs.size()));
        return new BooleanQuery.Builder()
                .add(words.build(), Occur.MUST)
                .add(phrase(field, runs.stream().flatMap(List::stream).toList()), Occur.SHOULD)
                .build();
    }

    private static Query phrase(String field, List<Unigram> typed) {
        boolean hasHan = typed.stream().anyMatch(Unigram::isHan);
        List<ScoredPath<Slot>> ways = SyllableSplitter.split(typed);
        List<Query> phrases = new ArrayList<>();
        for (ScoredPath<Slot> way : ways) {
            float likelihood = 1f / (1 + way.cost() - ways.getFirst().cost());
            List<Slot> slots = way.toList();
            phrases.add(new BoostQuery(inRow(field, slots, Slot::terms), hasHan ? HOMOPHONE * likelihood : likelihood));
            if (hasHan) {
                phrases.add(new BoostQuery(
                        inRow(field, slots, slot -> List.of(slot.typed().term())), likelihood));
            }
        }
        return new DisjunctionMaxQuery(phrases, 0);
    }

    private static Query inRow(String field, List<Slot> slots, Function<Slot, List<String>> terms) {
        List<List<String>> positions = slots.stream().map(terms).toList();
        if (positions.stream().allMatch(alternatives -> alternatives.size() == 1)) {
            return new PhraseQuery(field, positions.stream().map(List::getFirst).toArray(String[]::new));
        }
        MultiPhraseQuery.Builder phrase = new MultiPhraseQuery.Builder();
        for (List<String> alternatives : positions) {
            phrase.add(alternatives.stream().map(text -> new Term(field, text)).toArray(Term[]::new));
        }
        return phrase.build();
    }
}
