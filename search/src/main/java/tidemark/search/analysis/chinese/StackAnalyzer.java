package tidemark.search.analysis.chinese;

import com.google.common.io.CharStreams;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.analysis.tokenattributes.TypeAttribute;

/** An analyzer given by a function from a text to the tokens of each of its positions in turn. */
class StackAnalyzer extends Analyzer {
    private final Function<String, Iterator<List<Token>>> stacks;

    StackAnalyzer(Function<String, Iterator<List<Token>>> stacks) {
        this.stacks = stacks;
    }

    @Override
    protected TokenStreamComponents createComponents(String field) {
        return new TokenStreamComponents(new StackTokenizer());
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
                String folded = Folding.fold(term);
                term.setEmpty().append(folded);
                return true;
            }
        };
    }

    private final class StackTokenizer extends Tokenizer {
        private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
        private final OffsetAttribute offsets = addAttribute(OffsetAttribute.class);
        private final PositionIncrementAttribute increment = addAttribute(PositionIncrementAttribute.class);
        private final TypeAttribute type = addAttribute(TypeAttribute.class);
        private Iterator<List<Token>> positions = Collections.emptyIterator();
        private Iterator<Token> stack = Collections.emptyIterator();
        private int length;

        @Override
        public boolean incrementToken() {
            clearAttributes();
            increment.setPositionIncrement(stack.hasNext() ? 0 : 1);
            while (!stack.hasNext()) {
                if (!positions.hasNext()) {
                    return false;
                }
                stack = positions.next().iterator();
            }
            Token token = stack.next();
            term.append(token.term());
            offsets.setOffset(correctOffset(token.start()), correctOffset(token.end()));
            type.setType(token.type());
            return true;
        }

        @Override
        public void reset() throws IOException {
            super.reset();
            String text = CharStreams.toString(input);
            length = text.length();
            positions = stacks.apply(text);
        }

        @Override
        public void end() throws IOException {
            super.end();
            offsets.setOffset(correctOffset(length), correctOffset(length));
        }

        @Override
        public void close() throws IOException {
            super.close();
            positions = Collections.emptyIterator();
            stack = Collections.emptyIterator();
        }
    }
}
