package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.Rest.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tidemark.server.Rest.Response;

class TransactionTest {
    private static final String FOUR_SHARDS = "{'settings': {'number_of_shards': 4}}";
    private static final int HOMES = 20;

    private final Rest rest = TestNode.rest();
    private final String homes = TestNode.newIndex(FOUR_SHARDS);
    private final String orders = TestNode.newIndex(FOUR_SHARDS);

    @Test
    void eightBuyersRacingForTwentyHomesWriteExactlyTwentyOrders() {
        IntStream.range(0, HOMES)
                .forEach(home ->
                        rest.put(homes + "/_doc/" + home, "{'status': 'free'}").expect(201));

        sideBySide(8, buyer -> {
            for (int home = 0; home < HOMES; home++) {
                Response seen = rest.get(homes + "/_doc/" + home).expect(200);
                if (seen.at("/_source/status").asText().equals("free")) {
                    String unchanged =
                            "'if_seq_no': " + seen.at("/_seq_no") + ", 'if_primary_term': " + seen.at("/_primary_term");
                    Response bought = transact(
                            "?refresh=true",
                            on(
                                    "update",
                                    homes,
                                    home,
                                    unchanged + ", 'doc': {'status': 'sold', 'buyer': " + buyer + "}"),
                            on("create", orders, home + "-" + buyer, "'document': {'home': " + home + "}"));
                    assertThat(bought.status()).as(bought.text()).isIn(200, 409);
                }
            }
        });

        assertThat(rest.get(orders + "/_count").at("/count").asInt()).isEqualTo(HOMES);
        for (int home = 0; home < HOMES; home++) {
            JsonNode buyer = rest.get(homes + "/_doc/" + home).at("/_source/buyer");
            rest.get(orders + "/_doc/" + home + "-" + buyer).expect(200);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void operationsSeeTheEarlierOnesAndReportTheRevisionsThatWereStored(int shards) {
        String index = TestNode.newIndex("{'settings': {'number_of_shards': " + shards + "}}");

        Response done = transact(
                        "",
                        on("check", index, "a", "'exists': false"),
                        on("create", index, "a", "'document': {'price':  1.50}"),
                        on("get", index, "a", "'_source': true"),
                        on("update", index, "a", "'doc': {'rooms': 2}, '_source': true"),
                        on("update", index, "a", "'doc': {'rooms': 2}"),
                        on(
                                "update",
                                index,
                                "b",
                                "'script': 'ctx._source.visits += 1', 'scripted_upsert': true, 'upsert': {'visits': 0}"),
                        on("index", index, "c", "'document': {}"),
                        on("delete", index, "c", "'version': 1"),
                        on("get", index, "c", "'_source': true"),
                        on("check", index, "a", "'version': 2"))
                .expect(200);

        assertThat(done.at("/committed").asBoolean()).isTrue();
        assertThat(done.at("/items").findValuesAsText("result"))
                .containsExactly("noop", "created", "updated", "noop", "created", "created", "deleted", "noop");
        assertThat(done.text()).contains("{\"price\":  1.50}");
        assertThat(done.at("/items/2/get/_seq_no")).isEqualTo(done.at("/items/1/create/_seq_no"));
        assertThat(done.at("/items/3/update/get/_source/rooms").asInt()).isEqualTo(2);
        assertThat(done.at("/items/8/get/found").asBoolean()).isFalse();
        Response stored = rest.get(index + "/_doc/a");
        for (String field : List.of("/_seq_no", "/_primary_term", "/_version")) {
            assertThat(List.of("/3/update", "/4/update", "/9/check"))
                    .allSatisfy(
                            item -> assertThat(done.at("/items" + item + field)).isEqualTo(stored.at(field)));
        }
        assertThat(rest.get(index + "/_doc/b").at("/_source")).isEqualTo(json("{'visits': 1}"));
        assertThat(rest.get(index + "/_mapping").text()).contains("rooms", "visits");
        assertThat(rest.put(index + "/_doc/c", "{}").at("/_version").asInt()).isEqualTo(3);
    }

    @Test
    void theFirstOperationToFailIsNamedAndNothingChanges() {
        for (int first = 0; first < 6; first++) {
            Response failed = transact(
                            "",
                            on("index", orders, first, "'document': {}"),
                            on("update", homes, first, "'doc': {}"),
                            on("check", homes, first + 1, "'exists': true"),
                            on("check", orders, first + 2, "'exists': true"))
                    .expect(404);

            assertThat(failed.at("/committed")).isEqualTo(json("false"));
            assertThat(failed.at("/failed_operation").asInt()).isEqualTo(1);
            assertThat(failed.at("/error/type").asText()).isEqualTo("document_missing_exception");
            rest.get(orders + "/_doc/" + first).expect(404);
        }
    }

    @Test
    void transfersKeepTheirTotalInEverySnapshotWhilePlainWritesAndReadsWaitTheirTurn() {
        int accounts = 4;
        int rounds = 12;
        IntStream.range(0, accounts)
                .forEach(account -> rest.put(homes + "/_doc/" + account, "{'balance': 100, 'visits': 0}"));
        String[] snapshot = IntStream.range(0, accounts)
                .mapToObj(account -> on("get", homes, account, "'_source': true"))
                .toArray(String[]::new);

        sideBySide(6, client -> {
            for (int round = 0; round < rounds; round++) {
                transact(
                                "",
                                on(
                                        "update",
                                        homes,
                                        (client + round) % accounts,
                                        "'script': 'ctx._source.balance -= 7'"),
                                on("update", homes, client % accounts, "'script': 'ctx._source.balance += 7'"))
                        .expect(200);
                rest.post(homes + "/_update/0", "{'script': 'ctx._source.visits += 1'}")
                        .expect(200);
                rest.get(homes + "/_doc/1").expect(200);
                List<JsonNode> balances =
                        transact("", snapshot).expect(200).json().findValues("balance");
                assertThat(balances.stream().mapToInt(JsonNode::asInt).sum()).isEqualTo(100 * accounts);
            }
        });

        assertThat(rest.get(homes + "/_doc/0").at("/_source/visits").asInt()).isEqualTo(6 * rounds);
        rest.delete(homes).expect(200);
    }

    @Test
    void aWriteCreatesItsIndexAndGetsAnIdButAReadDoesNeither() {
        String fresh = "/" + TestNode.newIndexName();

        transact("", on("get", fresh, 1, "'_source': true")).expect(404);
        Response done = transact(
                        "",
                        on("check", fresh, 1, "'exists': false"),
                        "{'index': {'_index': '" + fresh.substring(1) + "', 'document': {'n': 1}}}")
                .expect(200);

        rest.get(fresh + "/_doc/" + done.at("/items/1/index/_id").asText()).expect(200);
    }

    @Test
    void aMistakeIsRefusedWithItsPlaceAndItsCause() {
        rest.put(homes + "/_mapping", "{'properties': {'price': {'type': 'long'}}}")
                .expect(200);
        Map<String, String> causes = Map.of(
                on("craete", homes, 1, "'document': {}"),
                "did you mean [create]",
                on("index", homes, 1, "'doc': {}"),
                "unknown field [doc]",
                on("index", homes, 1, "'routing': 'r'"),
                "requires [document]",
                on("index", homes, 1, "'document': 7"),
                "must be an object",
                on("index", homes, 1, "'document': {'price': 'dear'}"),
                "price",
                on("update", homes, 1, "'doc': {'price': 'dear'}, 'doc_as_upsert': true"),
                "price",
                on("check", homes, 1, "'routing': 'r'"),
                "needs a condition",
                "{'delete': {'_id': 1}}",
                "requires [_index]",
                "{}",
                "exactly one",
                "[]",
                "must be an object");

        causes.forEach((operation, cause) -> {
            Response refused = transact("", on("index", orders, 1, "'document': {}"), operation)
                    .expect(400);
            assertThat(refused.at("/failed_operation").asInt()).isEqualTo(1);
            assertThat(refused.at("/error/reason").asText()).contains(cause);
        });
        for (String body : List.of(
                "{}", "[]", "{'operations': []}", "{'operations': {}}", "{'operation': []}", "{'operations': [")) {
            rest.post("/_transaction", body).expect(400);
        }
        transact(
                        "",
                        Collections.nCopies(1_001, on("check", homes, 1, "'exists': false"))
                                .toArray(String[]::new))
                .expect(413);
        rest.get(orders + "/_doc/1").expect(404);
    }

    private Response transact(String query, String... operations) {
        return rest.post("/_transaction" + query, "{'operations': [" + String.join(",", operations) + "]}");
    }

    private static String on(String verb, String indexPath, Object id, String fields) {
        return "{'" + verb + "': {'_index': '" + indexPath.substring(1) + "', '_id': '" + id + "', " + fields + "}}";
    }

    private static void sideBySide(int clients, IntConsumer client) {
        try (ExecutorService threads = Executors.newFixedThreadPool(clients)) {
            IntStream.range(0, clients)
                    .mapToObj(number -> CompletableFuture.runAsync(() -> client.accept(number), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }
}
