package tidemark.search.fetch;

import com.google.common.collect.ImmutableSet;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;
import tidemark.search.sort.HitOrder;

/**
 * The paging, sorting and fetch options that a search, a {@code top_hits} aggregation and {@code inner_hits} have in
 * common.
 *
 * @param trackScores whether hits get scores even though the order does not use them
 */
public record HitOptions(int from, int size, HitOrder order, boolean trackScores, FetchOptions fetch) {
    /** The default size of {@code top_hits} and {@code inner_hits}. */
    public static final int INNER_SIZE = 3;

    /** Returns the keys that {@link #parse} reads, together with the given ones. */
    public static ImmutableSet<String> keysAnd(String... others) {
        return ImmutableSet.<String>builder()
                .add("from", "size", "sort", "track_scores")
                .addAll(FetchOptions.KEYS)
                .add(others)
                .build();
    }

    /** Parses the hit options of a request and ignores its other keys. */
    public static HitOptions parse(JsonCursor request, int defaultSize) {
        return new HitOptions(
                notNegative(request, "from", 0),
                notNegative(request, "size", defaultSize),
                request.optional("sort").map(HitOrder::parse).orElse(HitOrder.RELEVANCE),
                request.bool("track_scores", false),
                FetchOptions.parse(request));
    }

    public static int notNegative(JsonCursor request, String key, int fallback) {
        int value = request.integer(key, fallback);
        if (value < 0) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "[" + key + "] parameter cannot be negative, found [" + value + "]");
        }
        return value;
    }

    /** Returns how many top hits must be collected to produce the page. */
    public long window() {
        return (long) from + size;
    }

    /** Whether the response includes {@code max_score}. */
    public boolean showsMaxScore() {
        return trackScores || order.isByRelevance();
    }

    /** Throws if the result window is too large. The error gives the kind and name of the part that requested it. */
    public void checkInnerWindow(IndexSettings settings, String kind, String name) {
        if (window() > settings.maxInnerResultWindow()) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("Inner result window is too large, the " + kind + "'s [" + name
                    + "]'s from + size must be less than or equal to: [" + settings.maxInnerResultWindow()
                    + "] but was [" + window()
                    + "]. This limit can be set by changing the [index.max_inner_result_window] index level setting.");
        }
    }
}
