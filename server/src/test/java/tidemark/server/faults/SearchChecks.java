package tidemark.server.faults;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Judges the full answer to a search of many documents. Each check returns the violation, if there is one. */
final class SearchChecks {
    static final String STALE = "a stale search";
    static final String TORN = "a torn search";

    private SearchChecks() {}

    /**
     * Each document must be among the hits, in its acknowledged version or a later one.
     *
     * @param acknowledged by id, the latest versions that were acknowledged before the search began
     */
    static Optional<String> findStale(Map<String, Long> acknowledged, List<JsonNode> hits) {
        Map<String, Long> shown = hits.stream()
                .collect(Collectors.toMap(
                        hit -> hit.required("_id").asText(),
                        hit -> hit.required("_version").asLong(),
                        Math::min));
        Map<String, String> stale = new TreeMap<>();
        acknowledged.forEach((id, version) -> {
            long found = shown.getOrDefault(id, 0L);
            if (found < version) {
                stale.put(id, (found == 0 ? "none" : "version " + found) + " for version " + version);
            }
        });
        return stale.isEmpty() ? Optional.empty() : Optional.of(STALE + " showed " + stale);
    }

    /** For documents that are never deleted. */
    static Optional<String> findWrongCount(long acknowledgedBefore, long count, long sentByTheEnd) {
        if (count < acknowledgedBefore) {
            return Optional.of(
                    "%s counted %d of %d acknowledged documents".formatted(STALE, count, acknowledgedBefore));
        }
        return count > sentByTheEnd
                ? Optional.of("a search counted %d documents, but only %d were sent".formatted(count, sentByTheEnd))
                : Optional.empty();
    }

    /** How many accounts there are, and how much they hold together. No transfer changes either. */
    record Totals(long accounts, double balance) {
        static Totals ofHits(List<JsonNode> hits) {
            return new Totals(
                    hits.size(),
                    hits.stream()
                            .mapToLong(hit -> hit.requiredAt("/_source/balance").asLong())
                            .sum());
        }

        /** From a search with a {@code sum} aggregation named {@code balance}. */
        static Totals ofAggregation(ClassifiedReply reply) {
            return new Totals(
                    reply.at("/hits/total/value").asLong(),
                    reply.at("/aggregations/balance/value").asDouble());
        }
    }

    static Optional<String> findTorn(Totals expected, Totals shown) {
        return shown.equals(expected)
                ? Optional.empty()
                : Optional.of("%s showed %s for %s".formatted(TORN, shown, expected));
    }
}
