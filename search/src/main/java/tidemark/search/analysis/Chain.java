package tidemark.search.analysis;

import com.google.common.collect.ImmutableList;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.apache.lucene.analysis.miscellaneous.KeywordMarkerFilter;
import org.apache.lucene.analysis.miscellaneous.SetKeywordMarkerFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.util.CharTokenizer;

/** What an analyzer is made of: character filters, a tokenizer, token filters. */
record Chain(
        List<Step<CharFilterFactory>> charFilters,
        Step<Supplier<Tokenizer>> tokenizer,
        List<Step<FilterFactory>> filters) {

    Chain then(Step<FilterFactory> filter) {
        Step<FilterFactory> placed = new Step<>(filter.name(), filter.factory().after(this));
        return withFilters(ImmutableList.<Step<FilterFactory>>builder()
                .addAll(filters)
                .add(placed)
                .build());
    }

    Chain withFilters(List<Step<FilterFactory>> others) {
        return new Chain(charFilters, tokenizer, others);
    }

    /** Whether a step may run a regular expression or multiply its input, which are the things that have limits. */
    boolean canFailOnShortText() {
        Tokenizer words = tokenizer.factory().get();
        boolean onlySplits = words instanceof StandardTokenizer
                || words instanceof CharTokenizer
                || words instanceof KeywordTokenizer;
        return !onlySplits
                || !charFilters.isEmpty()
                || filters.stream()
                        .map(Step::factory)
                        .anyMatch(factory ->
                                factory.multiplying() || factory.filter().apply(words) instanceof RegexReplaceFilter);
    }

    boolean runsRegex() {
        Tokenizer words = tokenizer.factory().get();
        return words instanceof RegexTokenizer
                || charFilters.stream()
                        .anyMatch(step -> step.factory().filter().apply(Reader.nullReader()) instanceof RegexCharFilter)
                || filters.stream()
                        .map(step -> step.factory().filter().apply(words))
                        .anyMatch(filter -> filter instanceof RegexReplaceFilter
                                || (filter instanceof KeywordMarkerFilter
                                        && !(filter instanceof SetKeywordMarkerFilter)));
    }

    /** The steps that spell a word one way only, so that the two sides of a synonym rule can be put through them. */
    Chain withoutAlternatives() {
        List<Step<FilterFactory>> kept = new ArrayList<>();
        for (Step<FilterFactory> step : filters) {
            UnaryOperator<TokenStream> normalizing = step.factory().normalizing();
            if (normalizing != null) {
                kept.add(new Step<>(step.name(), FilterFactory.normalizing(normalizing)));
            } else if (!step.factory().multiplying()) {
                kept.add(step);
            }
        }
        return withFilters(kept);
    }
}
