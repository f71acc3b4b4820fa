package tidemark.search.analysis.chinese;

import com.google.common.base.Ascii;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.Map;

/**
 * Normalizes characters that readers treat as the same: traditional and simplified forms, full and half width, case,
 * and Latin accents.
 */
final class CharacterFolding {
    private static final Map<Integer, Integer> SIMPLIFIED = simplifiedForms();
    private static final int ASCII_END = 0x80;

    private CharacterFolding() {}

    static String fold(CharSequence text) {
        StringBuilder folded = new StringBuilder(text.length());
        text.codePoints().forEach(character -> fold(character, folded));
        return folded.toString();
    }

    /** Appends what one character folds to, which may be nothing (an accent) or several characters (㎡). */
    static void fold(int character, StringBuilder folded) {
        if (character < ASCII_END) {
            folded.append(Ascii.toLowerCase((char) character));
        } else if (character >= '一' && character <= '鿿') {
            folded.appendCodePoint(simplified(character));
        } else if (!isDecoration(character)) {
            String single = Character.toString(character);
            String decomposed = Normalizer.normalize(single, Normalizer.Form.NFKD);
            boolean latin = decomposed.charAt(0) < ASCII_END;
            (latin ? decomposed : Normalizer.normalize(single, Normalizer.Form.NFKC))
                    .codePoints()
                    .filter(part -> !isDecoration(part))
                    .forEach(part -> folded.appendCodePoint(simplified(Character.toLowerCase(part))));
        }
    }

    private static int simplified(int character) {
        return SIMPLIFIED.getOrDefault(character, character);
    }

    private static boolean isDecoration(int character) {
        Character.UnicodeBlock block = Character.UnicodeBlock.of(character);
        return Character.UnicodeBlock.COMBINING_DIACRITICAL_MARKS.equals(block)
                || Character.UnicodeBlock.VARIATION_SELECTORS.equals(block)
                || Character.UnicodeBlock.VARIATION_SELECTORS_SUPPLEMENT.equals(block);
    }

    private static Map<Integer, Integer> simplifiedForms() {
        Map<Integer, Integer> forms = new HashMap<>();
        for (String line : ChineseDictionaries.simplifiedForms()) {
            forms.put(line.codePointAt(0), line.codePointAt(line.indexOf(' ') + 1));
        }
        // The dictionary leaves 著 alone, as it is a simplified character too; but traditional text writes it for 着.
        forms.put((int) '著', (int) '着');
        return forms;
    }
}
