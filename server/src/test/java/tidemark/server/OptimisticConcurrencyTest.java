package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.Rest.json;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tidemark.server.Rest.Response;

class OptimisticConcurrencyTest {
    private static final int CLIENTS = 16;

    private final Rest rest = TestNode.rest();
    private final String index = "/" + TestNode.newIndexName();
    private final String flat = index + "/_doc/7";
    private final String updateFlat = index + "/_update/7";

    @Test
    void theSecondOfTwoEditorsOfOneListingIsRefusedAndToldTheCurrentValues() {
        String unchanged = unchangedSince(rest.put(flat, "{'price': 520}").expect(201));

        Response first = rest.put(flat + unchanged, "{'price': 499}").expect(200);
        Response second = rest.put(flat + unchanged, "{'price': 540}").expect(409);

        assertThat(second.at("/error/type").asText()).isEqualTo("version_conflict_engine_exception");
        assertThat(second.at("/error/reason").asText())
                .contains("current document has seqNo [1] and primary term [" + first.at("/_primary_term") + "]");
        rest.post(updateFlat + unchanged, "{'doc': {'price': 540}}").expect(409);
        rest.delete(flat + unchanged).expect(409);
        assertThat(rest.get(flat).at("/_source")).isEqualTo(json("{'price': 499}"));
    }

    @Test
    void aBareVersionIsACompareAndSetOnEveryKindOfRequest() {
        rest.put(flat + "?version=1", "{}").expect(409);
        rest.put(flat, "{'price': 1}").expect(201);

        rest.put(flat + "?version=2", "{'price': 2}").expect(409);
        rest.put(flat + "?version=1", "{'price': 2}").expect(200);
        rest.post(updateFlat + "?version=1", "{'doc': {'price': 3}}").expect(409);
        rest.post(updateFlat + "?version=2", "{'doc': {'price': 3}}").expect(200);
        rest.post(updateFlat, "{'version': 2, 'doc': {'price': 4}}").expect(409);
        rest.post(updateFlat, "{'version': 3, 'doc': {'price': 4}}").expect(200);
        rest.get(flat + "?version=3").expect(409);
        rest.get(flat + "?version=4").expect(200);
        rest.delete(flat + "?version=3").expect(409);
        rest.delete(flat + "?version=4").expect(200);
    }

    @Test
    void anExternalVersionMustRiseEvenPastADelete() {
        String external = flat + "?version_type=external&version=";

        assertThat(rest.put(external + 5, "{}").at("/_version").asInt()).isEqualTo(5);
        rest.put(external + 5, "{}").expect(409);
        rest.put(flat + "?version_type=external_gte&version=5", "{}").expect(200);
        rest.delete(external + 9).expect(200);
        rest.put(external + 8, "{}").expect(409);
        rest.get(flat).expect(404);
        rest.put(external + 10, "{}").expect(201);
    }

    @Test
    void aDocumentIsCreatedOnceAndGoesOnCountingAfterADelete() {
        Response first = rest.put(index + "/_create/7", "{}").expect(201);
        rest.put(flat + "?op_type=create", "{}").expect(409);
        rest.delete(flat).expect(200);

        assertThat(rest.put(index + "/_create/7", "{}").at("/_version").asInt()).isEqualTo(3);
        rest.put(flat + unchangedSince(first), "{}").expect(409);
    }

    @Test
    void ofManyWritersWithOneConditionExactlyOneWins() {
        String unchanged = unchangedSince(rest.put(flat, "{'buyer': -1}"));

        List<Integer> statuses = atOnce(buyer -> rest.put(flat + unchanged, "{'buyer': " + buyer + "}"));

        assertThat(statuses).containsOnlyOnce(200).containsOnly(200, 409);
        assertThat(rest.get(flat).at("/_source/buyer").asInt()).isEqualTo(statuses.indexOf(200));
    }

    @Test
    void updatesWithoutAConditionQueueAndNeverConflict() {
        List<Integer> statuses =
                atOnce(client -> rest.post(updateFlat, "{'script': 'ctx._source.views += 1', 'upsert': {'views': 1}}"));

        assertThat(statuses).containsOnlyOnce(201).containsOnly(200, 201);
        assertThat(rest.get(flat).at("/_source/views").asInt()).isEqualTo(CLIENTS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            _doc/7?if_seq_no=1                                           | [if_primary_term] is not
            _doc/7?if_primary_term=1                                     | [if_seq_no] is not
            _doc/7?if_seq_no=-5&if_primary_term=1                        | [if_seq_no] must be at least 0
            _doc/7?if_seq_no=1&if_primary_term=1&version=1               | can not use versioning
            _doc/7?version=one                                           | [version] must be a number
            _doc/7?version_type=external                                 | needs a [version]
            _doc/7?version_type=force&version=1                          | [version_type] must be one of
            _doc?version=1                                               | an id must be provided
            _create/7?if_seq_no=1&if_primary_term=1                      | do not support compare and set
            _create/7?op_type=index                                      | [op_type] cannot be [index]
            _update/7?version_type=external&version=1                    | not supported by the update API
            _update/7?if_seq_no=1&if_primary_term=1&retry_on_conflict=3  | can not be retried
            """)
    void aConditionWithNoOneMeaningIsRefused(String request, String reason) {
        Response refusal = rest.post(index + "/" + request, "{'doc': {}}").expect(400);

        assertThat(refusal.at("/error/reason").asText()).contains(reason);
    }

    @Test
    void aBareVersionNeverMatchesALaterDocumentOfTheSameId() {
        rest.put(index, "{'settings': {'gc_deletes': '0s'}}").expect(200);
        rest.put(flat, "{'owner': 'first'}").expect(201);
        rest.delete(flat).expect(200);
        rest.put(flat, "{'owner': 'second'}").expect(201);

        rest.put(flat + "?version=1", "{'owner': 'first'}").expect(409);
        rest.put(flat + "?version=3", "{'owner': 'second'}").expect(200);
    }

    private static String unchangedSince(Response seen) {
        return "?if_seq_no=" + seen.at("/_seq_no") + "&if_primary_term=" + seen.at("/_primary_term");
    }

    private static List<Integer> atOnce(IntFunction<Response> client) {
        List<CompletableFuture<Response>> running = IntStream.range(0, CLIENTS)
                .mapToObj(
                        number -> CompletableFuture.supplyAsync(() -> client.apply(number), Thread.ofPlatform()::start))
                .toList();
        return running.stream().map(response -> response.join().status()).toList();
    }
}
