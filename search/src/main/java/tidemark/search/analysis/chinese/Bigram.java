package tidemark.search.analysis.chinese;

import java.util.ArrayList;
import java.util.List;

/**
 * Two unigrams with no space or punctuation between them. The {@code chinese} analyzer indexes these instead of words.
 */
record Bigram(Unigram left, Unigram right) {
    /**
     * The prefix of loose terms. It sorts them apart from real text, so that prefix queries and term suggestions do not
     * find them.
     */
    private static final String LOOSE_MARK = "~";

    private static final int MAX_NUMBER_LENGTH = 8;

    String term() {
        return left.text() + right.text();
    }

    /**
     * Returns the terms that are indexed besides {@link #term}, so that queries which nearly spell this bigram match.
     */
    List<String> looseTerms() {
        List<String> terms = soundTerms();
        if (left.isNumber() && right.isHan()) {
            String digits = left.text();
            for (int kept = 1; kept < Math.min(digits.length(), MAX_NUMBER_LENGTH); kept++) {
                terms.add(loose(digits.substring(digits.length() - kept), right.text()));
            }
        } else if (left.isHan() && right.isNumber()) {
            for (int kept = 1; kept < Math.min(right.text().length(), MAX_NUMBER_LENGTH); kept++) {
                terms.add(loose(left.text(), right.text().substring(0, kept)));
            }
        }
        return terms;
    }

    /**
     * Returns the terms to search for. They find this bigram, its homophones, and longer numbers that contain its
     * number: 1号 is in 11号.
     */
    List<String> soughtTerms() {
        if (left.isHan() && right.isHan()) {
            return soundTerms();
        }
        return left.isNumber() || right.isNumber()
                ? List.of(term(), loose(left.text(), right.text()))
                : List.of(term());
    }

    /** Returns the bigram with either character, but not both, replaced by its sound: 龙城 and 隆城 share "~long 城". */
    private List<String> soundTerms() {
        List<String> terms = new ArrayList<>();
        if (left.isHan() && right.isHan()) {
            left.readings().forEach(reading -> terms.add(loose(reading, right.text())));
            right.readings().forEach(reading -> terms.add(loose(left.text(), reading)));
        }
        return terms;
    }

    private static String loose(String first, String second) {
        return LOOSE_MARK + first + " " + second;
    }
}
