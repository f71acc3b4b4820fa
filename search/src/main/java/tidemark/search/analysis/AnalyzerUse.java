package tidemark.search.analysis;

/** What an analyzer is wanted for. Most are the same for every use; the Chinese ones are not. */
public enum AnalyzerUse {
    INDEX,
    SEARCH,
    /** Indexing the inputs of a {@code completion} field, before Lucene's {@code CompletionAnalyzer} wraps it. */
    COMPLETION_INDEX,
    /** Reading the prefix of a completion suggestion. */
    COMPLETION_SEARCH
}
