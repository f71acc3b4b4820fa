package tidemark.search.analysis.chinese;

import java.util.List;

/**
 * What takes one position: a Han character, or a word, a number or one of their characters.
 *
 * @param text folded
 * @param start offset in the text as written
 * @param joined whether it follows the piece before it without a space or punctuation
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

    /** The readings, or the text of a piece that has none. */
    List<String> spellings() {
        return isHan() ? readings : List.of(text);
    }

    /** The first letters of the readings, or the text of a piece that has none. */
    List<String> initials() {
        return isHan()
                ? readings.stream()
                        .map(reading -> reading.substring(0, 1))
                        .distinct()
                        .toList()
                : List.of(text);
    }
}
