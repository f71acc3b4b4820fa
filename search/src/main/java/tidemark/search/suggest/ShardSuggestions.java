package tidemark.search.suggest;

import java.util.List;
import java.util.Map;

/** What the suggesters of a search found, on one shard, by their names. */
public record ShardSuggestions(Map<String, List<SuggestionEntry>> entries) {
    /** About how much heap they take. */
    public long heapBytes() {
        return entries.values().stream()
                .flatMap(ofOne -> SuggestionEntry.options(ofOne, SuggestionOption.class))
                .mapToLong(SuggestionOption::heapBytes)
                .sum();
    }
}
