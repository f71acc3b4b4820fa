package tidemark.core.catalog;

import tidemark.core.json.Source;

/**
 * Refuses a document that fits its mapping, but that would take an indexer too much memory or lose text in analysis. Only
 * the analyzers can tell, so the search module implements it. The answer depends on the arguments alone, and any thread
 * may ask.
 */
@FunctionalInterface
public interface DocumentCheck {
    /** Throws the refusal. The index must be a committed version that has all the fields of the document. */
    void check(IndexMetadata index, Source document);
}
