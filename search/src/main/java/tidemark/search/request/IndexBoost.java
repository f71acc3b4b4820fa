package tidemark.search.request;

import java.util.List;
import tidemark.core.json.JsonCursor;

/** Multiplies the scores in the indices that a name, an alias or a pattern stands for. */
public record IndexBoost(String expression, float factor) {

    static List<IndexBoost> parseAll(JsonCursor boosts) {
        return boosts.oneOrMany().stream()
                .flatMap(entry -> entry.fields().values().stream())
                .map(IndexBoost::parse)
                .toList();
    }

    private static IndexBoost parse(JsonCursor boost) {
        float factor = boost.floatValue();
        if (!Float.isFinite(factor) || Float.compare(factor, 0) < 0) {
            throw boost.error("[indices_boost] of [" + boost.name() + "] must be a finite number that is not negative");
        }
        return new IndexBoost(boost.name(), factor);
    }
}
