package tidemark.search.analysis.chinese;

import java.util.List;

/**
 * The text at one token position: a Han character, a word, a number, or one character of a word or number.
 *
 * @param text the text after folding
 * @param start the offset in the original text
 * @param joined whether it follows the previous unigram without a space or punctuation
 * @param readings empty unless it is a Han character
 */
record Unigram(String text, int start, int end, boolean joined, List<String> readings) {
    boolean isHan() {
        return !readings.isEmpty();
    }

    boolean isNumber() {
        return text.chars().allMatch(Character::isDigit);
    }

    boolean isOneCharacter() {
        return text.offsetByCodePoints(0, 1) == text.length();
    }

    /** Returns the pinyin readings, or the text if there are none. */
    List<String> spellings() {
        return isHan() ? readings : List.of(text);
    }

    /** Returns the initials of the pinyin readings, or the text if there are none. */
    List<String> initials() {
        return isHan()
                ? readings.stream()
                        .map(reading -> reading.substring(0, 1))
                        .distinct()
                        .toList()
                : List.of(text);
    }
}
