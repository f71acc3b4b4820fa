package tidemark.server.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Transaction;
import redis.clients.jedis.json.JsonProtocol.JsonCommand;
import tidemark.server.Rest;
import tidemark.server.TestNode;

class RedisDocumentsTest {
    private static final String FOUR_SHARDS = "{'settings': {'number_of_shards': 4}}";

    private final Rest rest = TestNode.rest();
    private final String homes = TestNode.newIndex(FOUR_SHARDS);
    private final String counter = "count" + homes;

    @Test
    void oneTransactionChangesDocumentsAndKeysAndAFailingCommandLeavesTheRest() throws IOException {
        rest.put(homes + "/_doc/a:1", "{'price': 500}").expect(201);
        String home = key(homes, "a:1");
        try (RedisSocket redis = new RedisSocket()) {
            String replies = redis.run(
                    "MULTI",
                    "JSON.NUMINCRBY " + home + " $.price -1",
                    "INCR " + counter,
                    "INCR " + home,
                    "JSON.SET " + key(homes, "2") + " $ '{\"price\":7}'",
                    "EXISTS " + home + " " + counter + " " + key(homes, "3"),
                    "EXEC");

            assertThat(replies)
                    .endsWith(
                            "*5 $5 [499] :1 -WRONGTYPE Operation against a key holding the wrong kind of value +OK :2");
            assertThat(rest.get(homes + "/_source/a:1").json()).isEqualTo(Rest.json("{'price': 499}"));
            assertThat(redis.run(
                            "KEYS _doc:*",
                            "DEL " + counter + " " + home,
                            "JSON.GET " + home,
                            "JSON.GET " + key(homes, "2"),
                            "GET " + counter))
                    .isEqualTo("*0 :2 $-1 $11 {\"price\":7} $-1");
        }
    }

    @Test
    void aWriteOverRestTripsAWatchAndNoKeyChanges() throws IOException {
        try (RedisSocket redis = new RedisSocket()) {
            redis.run("WATCH " + key(homes, "1") + " " + counter);
            rest.put(homes + "/_doc/1", "{}").expect(201);

            assertThat(redis.run("MULTI", "INCR " + counter, "EXEC", "EXISTS " + counter))
                    .isEqualTo("+OK +QUEUED *-1 :0");
        }
    }

    @Test
    void aKeyThatNamesNoDocumentIsRefusedAndAFailedWatchGuardsItsTransaction() throws IOException {
        try (RedisSocket redis = new RedisSocket()) {
            assertThat(redis.run("JSON.GET plain"))
                    .isEqualTo("-ERR 'plain' is not the key of a document, which is _doc:INDEX:ID in UTF-8");
            assertThat(redis.run("WATCH _doc:homes", "MULTI", "INCR " + counter, "EXEC"))
                    .startsWith("-ERR ")
                    .endsWith("*-1");
        }
    }

    @Test
    void eightBuyersRacingForTwentyHomesWriteExactlyTwentyOrders() throws Exception {
        String orders = TestNode.newIndex(FOUR_SHARDS);
        try (RedisSocket redis = new RedisSocket()) {
            redis.run(IntStream.range(0, 20)
                    .mapToObj(home -> "JSON.SET " + key(homes, home) + " $ '{\"status\":\"free\"}'")
                    .toArray(String[]::new));
        }

        int bought = 0;
        try (ExecutorService buyers = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Integer> buyer : buyers.invokeAll(IntStream.range(0, 8)
                    .<Callable<Integer>>mapToObj(buyer -> () -> buyAll(buyer, orders))
                    .toList())) {
                bought += buyer.get();
            }
        }

        rest.post(orders + "/_refresh", "").expect(200);
        assertThat(bought).isEqualTo(20);
        assertThat(rest.get(orders + "/_count").at("/count").asInt()).isEqualTo(20);
        try (RedisSocket redis = new RedisSocket()) {
            assertThat(redis.run("GET " + counter)).isEqualTo("$2 20");
        }
    }

    @Test
    void aLimitInsideAnExecUndoesItsKeysAndItsDocuments() throws IOException {
        String tooLong = "SETRANGE long" + counter + " " + (32 << 20) + " x";
        try (RedisSocket redis = new RedisSocket()) {
            redis.run("SET " + counter + " 1");

            assertThat(redis.run("MULTI", "DEL " + counter, tooLong, "EXEC"))
                    .endsWith("nothing of the transaction was applied");
            for (int id = 0; id < 8; id++) {
                String set = "JSON.SET " + key(homes, "" + id) + " $ {}";
                assertThat(redis.run("MULTI", set, "DEL " + counter, tooLong, "EXEC"))
                        .endsWith("nothing of the transaction was applied");
                rest.put(homes + "/_create/" + id, "{}").expect(201);
            }
            assertThat(redis.run("GET " + counter)).isEqualTo("$1 1");
        }
    }

    @Test
    void noReplyToAWriteShowsAFieldThatTheMappingHides() throws IOException {
        String people = TestNode.newIndex("{'mappings': {'_source': {'excludes': ['pin', 'secret']}}}");
        rest.put(people + "/_doc/1", "{'pin': 4711, 'secret': {'codes': [1]}, 'age': 30}")
                .expect(201);
        String person = key(people, "1");
        try (RedisSocket redis = new RedisSocket()) {
            assertThat(redis.run("JSON.NUMINCRBY " + person + " $.pin 0")).contains("mapping hides");
            assertThat(redis.run("JSON.ARRAPPEND " + person + " $.secret.codes 2"))
                    .contains("mapping hides");
            assertThat(redis.run("JSON.NUMINCRBY " + person + " $.age 1", "JSON.SET " + person + " $.pin 1"))
                    .isEqualTo("$4 [31] +OK");
        }
    }

    private int buyAll(int buyer, String orders) {
        int bought = 0;
        try (Jedis redis = RedisSocket.jedis()) {
            for (int home = 0; home < 20; home++) {
                redis.watch(key(homes, home));
                if (new String((byte[]) redis.sendCommand(JsonCommand.GET, key(homes, home), "$.status"), UTF_8)
                        .contains("free")) {
                    Transaction purchase = redis.multi();
                    purchase.sendCommand(JsonCommand.SET, key(homes, home), "$.status", "\"sold\"");
                    purchase.sendCommand(
                            JsonCommand.SET, key(orders, buyer + "-" + home), "$", "{\"home\": " + home + "}");
                    purchase.incr(counter);
                    bought += purchase.exec() == null ? 0 : 1;
                }
                redis.unwatch();
            }
        }
        return bought;
    }

    private static String key(String indexPath, Object id) {
        return "_doc:" + indexPath.substring(1) + ":" + id;
    }
}
