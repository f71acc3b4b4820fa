package tidemark.search.analysis.chinese;

import java.util.ArrayList;
import java.util.List;

/** Two pieces with nothing between them: what the {@code chinese} analyzer has in the place of words. */
record Pair(Piece left, Piece right) {
    /** Sorts sound terms apart from text, so that no prefix query or term suggestion runs into them. */
    private static final String SOUND_MARK = "~";

    String term() {
        return left.text() + right.text();
    }

    /** The pair with either character, but not both, replaced by its sound: 龙城 and 隆城 share "~long 城". */
    List<String> soundTerms() {
        List<String> terms = new ArrayList<>();
        if (left.isHan() && right.isHan()) {
            left.readings().forEach(reading -> terms.add(SOUND_MARK + reading + " " + right.text()));
            right.readings().forEach(reading -> terms.add(SOUND_MARK + left.text() + " " + reading));
        }
        return terms;
    }
}
