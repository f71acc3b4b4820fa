package tidemark.bench.wide;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tidemark.bench.client.WrongAnswer;

/**
 * Compares two servers' answers to one request, except for what two correct servers may disagree on.
 *
 * @param tolerance by what share two numbers may differ
 * @param ignored the names of further members that are not compared
 */
record AnswerDiff(double tolerance, Set<String> ignored) {
    /** Scores and sums differ in their last digits with the order of the additions. */
    static final double ROUNDING = 1e-5;

    private static final Set<String> NEVER_COMPARED = Set.of(
            "took",
            "_shards",
            "_seq_no",
            "_primary_term",
            "_scroll_id",
            "pit_id",
            "terminated_early",
            "forced_refresh");

    /** Returns the first difference, with its JSON pointer. */
    Optional<String> between(JsonNode first, JsonNode second) {
        return between("", first, second);
    }

    private Optional<String> between(String pointer, JsonNode first, JsonNode second) {
        if (first.isObject() && second.isObject()) {
            return comparedMembers(first, second)
                    .filter(name -> !NEVER_COMPARED.contains(name) && !ignored.contains(name))
                    .flatMap(name -> between(pointer + "/" + name, first.path(name), second.path(name)).stream())
                    .findFirst();
        }
        if (first.isArray() && second.isArray() && first.size() == second.size()) {
            return IntStream.range(0, first.size())
                    .boxed()
                    .flatMap(at -> between(pointer + "/" + at, first.get(at), second.get(at)).stream())
                    .findFirst();
        }
        return first.equals(second) || areClose(first, second)
                ? Optional.empty()
                : Optional.of(pointer + ": " + describe(first) + " against " + describe(second));
    }

    private static Stream<String> comparedMembers(JsonNode first, JsonNode second) {
        // Hits that tie may come in any order, so two different hits need only rank the same.
        if (first.has("_score")
                && Stream.of("_id", "_nested").anyMatch(key -> !first.path(key).equals(second.path(key)))) {
            return Stream.of("_score", "sort");
        }
        // A server that admits to approximate buckets has no single right answer.
        if (Stream.of(first, second)
                .anyMatch(side -> side.path("doc_count_error_upper_bound").asLong() != 0)) {
            return Stream.empty();
        }
        return Stream.concat(first.propertyStream(), second.propertyStream())
                .map(Map.Entry::getKey)
                .distinct();
    }

    /** Whole numbers such as counts and times must be equal, unless the operation is an estimate. */
    private boolean areClose(JsonNode first, JsonNode second) {
        if (!first.isNumber() || !second.isNumber()) {
            return false;
        }
        boolean areExact = first.isIntegralNumber() && second.isIntegralNumber() && tolerance <= ROUNDING;
        return !areExact && Math.abs(first.asDouble() - second.asDouble()) <= tolerance * Math.abs(second.asDouble());
    }

    private static String describe(JsonNode value) {
        return value.isMissingNode() ? "nothing" : WrongAnswer.brief(value);
    }
}
