package tidemark.search.suggest;

import java.io.IOException;
import java.util.List;

/** One named request for suggestions. Immutable. */
sealed interface Suggester permits CompletionSuggester, TermSuggester {
    /** Its prefix under {@code typed_keys}. */
    String type();

    List<SuggestionEntry> suggest(SuggestContext context) throws IOException;

    /** The answer for a stretch of the text, from what each shard found for it. */
    List<? extends SuggestionOption> merge(List<SuggestionEntry> ofShards);
}
