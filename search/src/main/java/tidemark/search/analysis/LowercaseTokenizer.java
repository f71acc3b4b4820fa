package tidemark.search.analysis;

import java.io.IOException;
import org.apache.lucene.analysis.CharacterUtils;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.core.LetterTokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;

/** Splits text at non-letters and lower-cases it. Lucene offers these only as a separate tokenizer and filter. */
final class LowercaseTokenizer extends Tokenizer {
    private final LetterTokenizer letters = new LetterTokenizer();
    private final CharTermAttribute letterTerm = letters.addAttribute(CharTermAttribute.class);
    private final OffsetAttribute letterOffsets = letters.addAttribute(OffsetAttribute.class);
    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
    private final OffsetAttribute offsets = addAttribute(OffsetAttribute.class);

    @Override
    public boolean incrementToken() throws IOException {
        clearAttributes();
        if (!letters.incrementToken()) {
            return false;
        }
        term.append(letterTerm);
        CharacterUtils.toLowerCase(term.buffer(), 0, term.length());
        offsets.setOffset(letterOffsets.startOffset(), letterOffsets.endOffset());
        return true;
    }

    @Override
    public void reset() throws IOException {
        super.reset();
        letters.setReader(input);
        letters.reset();
    }

    @Override
    public void end() throws IOException {
        super.end();
        letters.end();
        offsets.setOffset(letterOffsets.startOffset(), letterOffsets.endOffset());
    }

    @Override
    public void close() throws IOException {
        letters.close();
        super.close();
    }
}
