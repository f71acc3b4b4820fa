package tidemark.core.catalog;

import java.util.function.LongConsumer;
import tidemark.core.json.Source;

/**
 * Refuses a document that fits its mapping, but that would take an indexer too much memory or lose text in analysis. Only
 * the analyzers can tell, so the search module implements it. Any thread may ask.
 */
@FunctionalInterface
public interface DocumentCheck {
    /**
     * How much a check analyzes, and who pays for it.
     *
     * @param runsRegexes whether to analyze the fields whose analyzers run a Java regular expression. One may overflow the
     *     stack in one run and not in the next, so only without them does the answer depend on the arguments alone
     * @param spendTokens hears of the tokens that analysis makes, also if the document is then refused
     */
    record Scope(boolean runsRegexes, LongConsumer spendTokens) {
        public static final Scope WHOLE = new Scope(true, tokens -> {});

        /** For the state machine, which must give the same answer in every replay. */
        public static Scope repeatable(LongConsumer spendTokens) {
            return new Scope(false, spendTokens);
        }
    }

    /** Throws the refusal. The index must be a committed version that has all the fields of the document. */
    void check(IndexMetadata index, Source document, Scope scope);
}
