package tidemark.search.suggest;

import java.util.List;
import java.util.Map;

/** What the suggesters of a search found, on one shard, by their names. */
public record Suggestions(Map<String, List<Entry>> entries) {
    /** About how much heap they take. */
    public long heapBytes() {
        return entries.values().stream()
                .flatMap(ofOne -> Entry.options(ofOne, Option.class))
                .mapToLong(Option::heapBytes)
                .sum();
    }
}
