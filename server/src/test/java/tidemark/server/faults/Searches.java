package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Sends the workloads' searches, and counts how many could be checked. A result is empty unless it is a full answer. Any
 * thread may call.
 */
final class Searches {
    enum Kind {
        BY_ID,
        BY_TERM,
        BY_RANGE,
        COUNT,
        SUM,
        SCROLL,
        POINT_IN_TIME,
        AFTER_A_REFRESH
    }

    private static final String NO_PARTIAL_RESULTS = "?allow_partial_search_results=false";
    /** Pages are small, so that writes come between them. */
    private static final String PAGE = "'size': 3, 'version': true";

    private static final int MAX_PAGED_HITS = 100;
    private static final int MAX_FAILED_PER_CHECKED = 10;

    private final Report report;
    private final Multiset<Kind> checked = ConcurrentHashMultiset.create();
    private final Multiset<Kind> failed = ConcurrentHashMultiset.create();
    /** These found their node down, which says nothing about searches. */
    private final Multiset<Kind> unanswered = ConcurrentHashMultiset.create();

    Searches(Report report) {
        this.report = report;
    }

    Optional<ClassifiedReply> search(FaultClient client, Kind kind, String indices, String body) {
        return accept(kind, client.send("POST", indices + "/_search" + NO_PARTIAL_RESULTS, body));
    }

    /** A count has no parameter for partial results, and must never give any. */
    Optional<ClassifiedReply> count(FaultClient client, String indices, String query) {
        return accept(Kind.COUNT, client.send("POST", indices + "/_count", "{'query': " + query + "}"));
    }

    /** Reads every document with a scroll. */
    Optional<List<JsonNode>> scroll(FaultClient client, String indices) {
        ClassifiedReply first = client.send(
                "POST", indices + "/_search" + NO_PARTIAL_RESULTS + "&scroll=30s", "{" + PAGE + ", 'sort': '_doc'}");
        if (hasFailed(Kind.SCROLL, first)) {
            return Optional.empty();
        }
        String id = "'scroll_id': " + first.at("/_scroll_id");
        Optional<List<JsonNode>> hits = readPages(
                Kind.SCROLL, first, last -> client.sendToSearchContext("POST", "/_search/scroll", "{" + id + "}"));
        client.sendToSearchContext("DELETE", "/_search/scroll", "{" + id + "}");
        return hits;
    }

    /** Reads every document in a point in time. */
    Optional<List<JsonNode>> pointInTime(FaultClient client, String indices) {
        ClassifiedReply opened = client.send("POST", indices + "/_pit" + NO_PARTIAL_RESULTS + "&keep_alive=30s", "");
        if (hasFailed(Kind.POINT_IN_TIME, opened)) {
            return Optional.empty();
        }
        String id = "{'id': " + opened.at("/id") + "}";
        Function<String, ClassifiedReply> page = after -> client.sendToSearchContext(
                "POST",
                "/_search" + NO_PARTIAL_RESULTS,
                "{%s, 'pit': %s, 'sort': '_shard_doc'%s}".formatted(PAGE, id, after));
        Optional<List<JsonNode>> hits = readPages(
                Kind.POINT_IN_TIME, page.apply(""), last -> page.apply(", 'search_after': " + last.get("sort")));
        client.sendToSearchContext("DELETE", "/_pit", id);
        return hits;
    }

    /** Counts the reply, and returns it if it is a full answer. */
    Optional<ClassifiedReply> accept(Kind kind, ClassifiedReply reply) {
        if (hasFailed(kind, reply)) {
            return Optional.empty();
        }
        checked.add(kind);
        return Optional.of(reply);
    }

    /** A cluster that fails every search shows nothing wrong, and must not pass for that. */
    void check() {
        report.note("checked %d searches; %d failed, and %d got no reply"
                .formatted(checked.size(), failed.size(), unanswered.size()));
        for (Kind kind : Kind.values()) {
            String counts = "%s: %d checked, %d failed".formatted(kind, checked.count(kind), failed.count(kind));
            report.note("  " + counts);
            if (failed.count(kind) >= MAX_FAILED_PER_CHECKED * checked.count(kind)) {
                report.violation("too few searches succeeded; " + counts);
            }
        }
    }

    private Optional<List<JsonNode>> readPages(
            Kind kind, ClassifiedReply first, Function<JsonNode, ClassifiedReply> pageAfter) {
        List<JsonNode> hits = new ArrayList<>();
        for (ClassifiedReply page = first; !hasFailed(kind, page); page = pageAfter.apply(hits.getLast())) {
            if (!hits.addAll(page.hits())) {
                checked.add(kind);
                return Optional.of(hits);
            }
            assertThat(hits).as("the hits of a %s", kind).hasSizeLessThan(MAX_PAGED_HITS);
        }
        return Optional.empty();
    }

    /** Counts the reply if it has failed. */
    private boolean hasFailed(Kind kind, ClassifiedReply reply) {
        if (reply.isSuccessOnEveryShard() && !reply.at("/timed_out").asBoolean()) {
            return false;
        }
        if (reply.isSuccess()) {
            report.violation("a search that allowed no partial results got some: " + reply);
        }
        (reply.status() == 0 ? unanswered : failed).add(kind);
        return true;
    }
}
