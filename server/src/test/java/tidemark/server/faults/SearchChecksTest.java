package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.faults.SearchChecks.STALE;
import static tidemark.server.faults.SearchChecks.TORN;
import static tidemark.server.faults.SearchChecks.findStale;
import static tidemark.server.faults.SearchChecks.findTorn;
import static tidemark.server.faults.SearchChecks.findWrongCount;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.server.faults.SearchChecks.Totals;

/** Two accounts open with 100 each, and their second versions are those after a transfer of 30. */
class SearchChecksTest {
    private static final Totals TOTALS = new Totals(2, 200);
    private static final Map<String, Long> OPENED = Map.of("a", 1L, "b", 1L);
    private static final Map<String, Long> TRANSFERRED = Map.of("a", 2L, "b", 2L);
    private static final List<JsonNode> BEFORE = List.of(account("a", 1, 100), account("b", 1, 100));
    private static final List<JsonNode> AFTER = List.of(account("a", 2, 70), account("b", 2, 130));
    private static final ClassifiedReply FULL = answer("{'timed_out': false, '_shards': {'failed': 0}}");
    private static final ClassifiedReply REFUSED = new ClassifiedReply(ClassifiedReply.Kind.REFUSED, 503, "{}");

    @Test
    void aSearchDuringATransferMayShowEitherSideOfIt() {
        for (List<JsonNode> hits : List.of(BEFORE, AFTER)) {
            assertThat(findStale(OPENED, hits)).isEmpty();
            assertThat(findTorn(TOTALS, Totals.ofHits(hits))).isEmpty();
        }
    }

    @Test
    void aSearchThatMissesAnAcknowledgedTransferIsStaleThoughItsTotalIsRight() {
        assertThat(findStale(TRANSFERRED, AFTER)).isEmpty();
        assertThat(findStale(TRANSFERRED, BEFORE).orElseThrow()).contains(STALE, "a=version 1 for version 2");
    }

    @Test
    void aSearchThatLacksAnAcknowledgedDocumentIsStale() {
        assertThat(findStale(OPENED, List.of(BEFORE.getFirst())).orElseThrow()).contains(STALE, "b=none");
    }

    @Test
    void aSearchThatShowsHalfATransferIsTornThoughItIsFresh() {
        List<JsonNode> half = List.of(AFTER.getFirst(), BEFORE.getLast());

        assertThat(findStale(OPENED, half)).isEmpty();
        assertThat(findTorn(TOTALS, Totals.ofHits(half)).orElseThrow()).contains(TORN, "170");
    }

    @Test
    void aSumMustBeTheTotalOfEveryAccount() {
        assertThat(findTorn(TOTALS, sum(2, 200))).isEmpty();
        assertThat(findTorn(TOTALS, sum(2, 230))).isPresent();
        assertThat(findTorn(TOTALS, sum(1, 200))).isPresent();
    }

    @Test
    void aCountLiesBetweenWhatWasAcknowledgedAndWhatWasSent() {
        assertThat(findWrongCount(5, 4, 7).orElseThrow()).contains(STALE);
        assertThat(findWrongCount(5, 5, 7)).isEmpty();
        assertThat(findWrongCount(5, 7, 7)).isEmpty();
        assertThat(findWrongCount(5, 8, 7)).isPresent();
    }

    @Test
    void aSearchMayFailButMayNotAnswerInPart(@TempDir Path folder) {
        Report report = new Report(folder.resolve("report.txt"));
        Searches searches = new Searches(report);

        assertThat(searches.accept(Searches.Kind.SUM, FULL)).contains(FULL);
        assertThat(searches.accept(Searches.Kind.SUM, REFUSED)).isEmpty();
        assertThat(report.violations()).isEmpty();

        assertThat(searches.accept(Searches.Kind.SUM, answer("{'timed_out': true, '_shards': {'failed': 0}}")))
                .isEmpty();
        assertThat(searches.accept(Searches.Kind.SUM, answer("{'timed_out': false, '_shards': {'failed': 1}}")))
                .isEmpty();
        assertThat(report.violations()).hasSize(2);
    }

    @Test
    void aKindOfSearchThatAlmostAlwaysFailsIsAViolation(@TempDir Path folder) {
        Report report = new Report(folder.resolve("report.txt"));
        Searches searches = new Searches(report);
        for (Searches.Kind kind : Searches.Kind.values()) {
            assertThat(searches.accept(kind, FULL)).isPresent();
            for (int i = 0; i < (kind == Searches.Kind.SCROLL ? 10 : 9); i++) {
                assertThat(searches.accept(kind, REFUSED)).isEmpty();
            }
        }

        searches.check();

        assertThat(report.violations()).singleElement().asString().contains("SCROLL: 1 checked, 10 failed");
    }

    private static JsonNode account(String id, int version, int balance) {
        return answer("{'_id': '%s', '_version': %d, '_source': {'balance': %d}}".formatted(id, version, balance))
                .at("");
    }

    private static Totals sum(int accounts, int balance) {
        return Totals.ofAggregation(
                answer("{'hits': {'total': {'value': %d}}, 'aggregations': {'balance': {'value': %d.0}}}"
                        .formatted(accounts, balance)));
    }

    private static ClassifiedReply answer(String body) {
        return new ClassifiedReply(ClassifiedReply.Kind.ANSWERED, 200, body.replace('\'', '"'));
    }
}
