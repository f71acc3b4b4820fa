package tidemark.search.analysis.chinese;

import com.google.common.collect.AbstractIterator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.util.ArrayUtil;
import org.jspecify.annotations.Nullable;

/** Splits a text into folded unigrams, skipping spaces and punctuation. */
final class UnigramIterator extends AbstractIterator<Unigram> {
    private static final int MAX_WORD_LENGTH = 255;

    private enum Kind {
        SEPARATOR,
        ALONE,
        LETTER,
        DIGIT
    }

    private final String written;
    private final boolean wholeWords;
    private final StringBuilder folded;
    /** For each char of the folded text, the offset of the written character it came from. */
    private int[] origins;

    private int at;

    private UnigramIterator(String written, boolean wholeWords) {
        this.written = written;
        this.wholeWords = wholeWords;
        this.folded = new StringBuilder(written.length());
        this.origins = new int[written.length()];
        for (int offset = 0; offset < written.length(); offset = written.offsetByCodePoints(offset, 1)) {
            int from = folded.length();
            CharacterFolding.fold(written.codePointAt(offset), folded);
            origins = ArrayUtil.grow(origins, folded.length());
            Arrays.fill(origins, from, folded.length(), offset);
        }
    }

    /** Emits each Han character separately, and each run of letters or of digits as one unigram. */
    static UnigramIterator words(String text) {
        return new UnigramIterator(text, true);
    }

    static UnigramIterator characters(String text) {
        return new UnigramIterator(text, false);
    }

    /**
     * Returns the remaining unigrams of a query, grouped into runs that no space or punctuation interrupts. Each
     * unigram will cost at least one clause.
     */
    List<List<Unigram>> runs() {
        List<List<Unigram>> runs = new ArrayList<>();
        for (int count = 0; hasNext(); count++) {
            if (count == IndexSearcher.getMaxClauseCount()) {
                throw new IndexSearcher.TooManyClauses();
            }
            if (!peek().joined()) {
                runs.add(new ArrayList<>());
            }
            runs.getLast().add(next());
        }
        return runs;
    }

    @Override
    protected @Nullable Unigram computeNext() {
        int previousEnd = at;
        while (at < folded.length() && kindAt(at) == Kind.SEPARATOR) {
            advance();
        }
        if (at == folded.length()) {
            return endOfData();
        }
        int first = at;
        Kind kind = kindAt(first);
        do {
            advance();
        } while (wholeWords
                && kind != Kind.ALONE
                && at < folded.length()
                && at - first < MAX_WORD_LENGTH
                && kindAt(at) == kind);
        return new Unigram(
                folded.substring(first, at),
                origins[first],
                written.offsetByCodePoints(origins[at - 1], 1),
                first > 0 && first == previousEnd,
                kind == Kind.ALONE ? readings(first) : List.of());
    }

    private List<String> readings(int index) {
        return PinyinReadings.of(
                written.codePointAt(origins[index]),
                index == 0 ? ' ' : folded.codePointBefore(index),
                folded.codePointAt(index),
                at == folded.length() ? ' ' : folded.codePointAt(at));
    }

    private void advance() {
        at += Character.charCount(folded.codePointAt(at));
    }

    private Kind kindAt(int index) {
        int character = folded.codePointAt(index);
        if (Character.isIdeographic(character)) {
            return Kind.ALONE;
        }
        if (Character.isDigit(character)) {
            return Kind.DIGIT;
        }
        if (!Character.isAlphabetic(character)) {
            return Kind.SEPARATOR;
        }
        return switch (Character.UnicodeScript.of(character)) {
            case HIRAGANA, KATAKANA, HANGUL, BOPOMOFO -> Kind.ALONE;
            default -> Kind.LETTER;
        };
    }
}
