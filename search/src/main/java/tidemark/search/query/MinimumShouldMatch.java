package tidemark.search.query;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;

/**
 * How many optional clauses must match: {@code 2}, {@code -1}, {@code 75%}, or steps such as {@code 2<-25% 9<-3}.
 *
 * @param steps in rising order; up to the first step's threshold, every clause is needed
 */
record MinimumShouldMatch(List<Step> steps) {
    private static final Pattern STEP = Pattern.compile("(?:(\\d{1,9})<)?([+-]?\\d{1,9})(%?)");
    private static final Pattern LESS_THAN = Pattern.compile(" ?< ?");

    /**
     * A rule that applies when there are more than {@code above} clauses. A negative amount says how many may be
     * missing.
     */
    record Step(int above, int amount, boolean percent) {
        int of(int clauses) {
            long count = percent ? (long) clauses * amount / 100 : amount;
            return Math.clamp(amount < 0 ? clauses + count : count, 0, Integer.MAX_VALUE);
        }
    }

    static Optional<MinimumShouldMatch> parse(JsonCursor options) {
        return options.optional("minimum_should_match").map(value -> {
            String text = CharMatcher.whitespace().trimAndCollapseFrom(value.string(), ' ');
            List<Step> steps = new ArrayList<>();
            for (String step : Splitter.on(' ').split(LESS_THAN.matcher(text).replaceAll("<"))) {
                Matcher parts = STEP.matcher(step);
                if (!parts.matches()) {
                    throw QueryOptions.invalid(options, value.name(), "a count, a percentage or steps such as [2<75%]");
                }
                int above = parts.group(1) == null ? -1 : Integer.parseInt(parts.group(1));
                steps.add(new Step(
                        above, Integer.parseInt(parts.group(2)), !parts.group(3).isEmpty()));
            }
            return new MinimumShouldMatch(steps);
        });
    }

    /** Applies the minimum to a boolean query, and returns any other query unchanged. */
    static Query apply(Optional<MinimumShouldMatch> minimum, Query query) {
        if (minimum.isEmpty() || !(query instanceof BooleanQuery bool)) {
            return query;
        }
        int needed = minimum.get().of(bool.getClauses(Occur.SHOULD).size());
        return new BooleanQuery.Builder()
                .add(bool.clauses())
                .setMinimumNumberShouldMatch(needed)
                .build();
    }

    int of(int clauses) {
        int needed = clauses;
        for (Step step : steps) {
            if (clauses <= step.above()) {
                break;
            }
            needed = step.of(clauses);
        }
        return needed;
    }
}
