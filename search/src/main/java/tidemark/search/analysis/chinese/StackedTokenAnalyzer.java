package tidemark.search.analysis.chinese;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** An analyzer around a {@link StackedTokenizer}. It also folds the terms of prefix and wildcard queries. */
class StackedTokenAnalyzer extends Analyzer {
    private final Function<String, Iterator<List<StackedToken>>> stacks;

    StackedTokenAnalyzer(Function<String, Iterator<List<StackedToken>>> stacks) {
        this.stacks = stacks;
    }

    @Override
    protected TokenStreamComponents createComponents(String field) {
        return new TokenStreamComponents(new StackedTokenizer(stacks));
    }

    @Override
    protected TokenStream normalize(String field, TokenStream input) {
        return new TokenFilter(input) {
            private final CharTermAttribute term = addAttribute(CharTermAttribute.class);

            @Override
            public boolean incrementToken() throws IOException {
                if (!input.incrementToken()) {
                    return false;
                }
                String folded = CharacterFolding.fold(term);
                term.setEmpty().append(folded);
                return true;
            }
        };
    }
}
