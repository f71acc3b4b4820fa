package tidemark.search.analysis;

/** The purpose for which an analyzer is requested. Only the Chinese analyzers differ by purpose. */
public enum AnalyzerUse {
    INDEX,
    SEARCH,
    /** Indexing the inputs of a {@code completion} field, before Lucene's {@code CompletionAnalyzer} wraps it. */
    COMPLETION_INDEX,
    /** Reading the prefix of a completion suggestion. */
    COMPLETION_SEARCH
}
