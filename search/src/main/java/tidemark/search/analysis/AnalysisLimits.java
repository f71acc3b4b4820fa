package tidemark.search.analysis;

/** The index settings {@code max_ngram_diff} and {@code max_shingle_diff}. */
public record AnalysisLimits(int maxNgramDiff, int maxShingleDiff) {
    public static final AnalysisLimits DEFAULT = new AnalysisLimits(1, 3);
}
