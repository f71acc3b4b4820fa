package tidemark.search.analysis.chinese;

/** A term with its offsets in the original text, which highlighting uses. */
record StackedToken(String term, int start, int end, String type) {
    static final String PIECE = "word";
    static final String PAIR = "pair";
    static final String LOOSE_PAIR = "loose_pair";
    static final String SOUND = "sound";

    static StackedToken of(Unigram unigram) {
        return new StackedToken(unigram.text(), unigram.start(), unigram.end(), PIECE);
    }
}
