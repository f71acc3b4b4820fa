package tidemark.search.analysis.chinese;

/** A term, and the stretch of the written text that a highlighter marks for it. */
record StackedToken(String term, int start, int end, String type) {
    static final String PIECE = "word";
    static final String PAIR = "pair";
    static final String LOOSE_PAIR = "loose_pair";
    static final String SOUND = "sound";

    static StackedToken of(Unigram piece) {
        return new StackedToken(piece.text(), piece.start(), piece.end(), PIECE);
    }
}
