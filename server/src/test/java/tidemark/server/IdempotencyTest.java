package tidemark.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.cluster.Role;
import tidemark.server.node.Node;
import tidemark.server.node.NodeSettings;
import tidemark.server.startup.StartupException;

/** Two nodes with a prefix of their own: one with every role, and one that only takes requests. */
class IdempotencyTest {
    private static final String INCREMENT = "{'script': 'ctx._source.n++', 'upsert': {'n': 1}}";

    @TempDir
    static Path data;

    private static Node whole;
    private static Node apiNode;

    private final String name = TestNode.newIndexName();
    private final String index = "/" + name;
    private final Rest rest = new Rest(whole.url());

    @BeforeAll
    static void start() throws StartupException {
        NodeSettings.Kafka kafka = new NodeSettings.Kafka.Existing(TestNode.kafkaAddress());
        whole = Node.start(TestNode.settings(data.resolve("whole"), kafka, "retries", 2, "main", Role.values()));
        apiNode = Node.start(TestNode.settings(data.resolve("api"), kafka, "retries", 2, "main", Role.API));
    }

    @AfterAll
    static void stop() throws IOException {
        apiNode.close();
        whole.close();
    }

    @Test
    void aHundredIncrementsAndAHundredPostsEachResentAfterADroppedReplyComeToAHundredEach() throws IOException {
        Set<String> ids = new HashSet<>();
        for (int i = 1; i <= 100; i++) {
            Node next = i % 3 == 0 ? apiNode : whole;
            sendAndHangUp("add" + i, index + "/_update/counter", INCREMENT);
            assertThat(post(next, "add" + i, index + "/_update/counter", INCREMENT)
                            .at("/_version")
                            .asInt())
                    .isEqualTo(i);
            sendAndHangUp("post" + i, index + "/_doc", "{'kind': 'post'}");
            ids.add(post(next, "post" + i, index + "/_doc", "{'kind': 'post'}")
                    .expect(201)
                    .at("/_id")
                    .asText());
        }

        assertThat(counter("counter")).isEqualTo(100);
        rest.post(index + "/_refresh", "").expect(200);
        assertThat(rest.get(index + "/_search?q=kind:post&size=200").json().findValuesAsText("_id"))
                .hasSize(100)
                .containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void aResendGetsTheFirstAnswerEvenAFailureAndEvenOnceTheIndexIsGone() {
        Rest.Response missing =
                post("early", index + "/_update/1", "{'doc': {}}").expect(404);
        Rest.Response created = post("put", index + "/_doc/1", "{}").expect(201);
        assertThat(post(apiNode, "early", index + "/_update/1?filter_path=result", "{'doc': {}}"))
                .isEqualTo(missing);
        rest.delete(index).expect(200);

        assertThat(post(apiNode, "put", index + "/_doc/1", "{}")).isEqualTo(created);
        rest.get(index).expect(404);
    }

    @Test
    void aKeyServesOneRequestOnly() {
        post("k", index + "/_doc/1?routing=a", "{}").expect(201);

        assertThat(List.of(
                        post("k", index + "/_doc/2?routing=a", "{}"),
                        post("k", index + "/_doc/1?routing=b", "{}"),
                        post("k", index + "/_doc/1?routing=a", "{'a': 1}"),
                        post("k", index + "/_create/1?routing=a", "{}")))
                .allMatch(answer -> answer.status() == 422);
        post("x".repeat(256), index + "/_doc/1", "{}").expect(400);
        post("k", index + "/_search", "{}").expect(200);
    }

    @Test
    void aResendFinishesABulkThatWasPartlyRefusedAndRepeatsNothingThoughTheAliasHasMoved() {
        String blocked = TestNode.newIndexName();
        String alias = name + "-alias";
        rest.put(index, "{'aliases': {'" + alias + "': {}}}").expect(200);
        rest.put("/" + blocked, "{'settings': {'index.blocks.read_only_allow_delete': true}}")
                .expect(200);
        String bulk = "{'index': {'_index': '%s'}}\n{}\n{'index': {'_index': '%s'}}\n{}\n".formatted(alias, blocked);
        Rest.Response first = post("bulk", "/_bulk?refresh=true", bulk).expect(200);
        assertThat(first.json().findValuesAsText("status")).containsExactly("201", "429");

        rest.put("/" + blocked + "/_settings", "{'index.blocks.read_only_allow_delete': false}")
                .expect(200);
        rest.delete(index).expect(200);
        rest.put("/" + blocked + "/_alias/" + alias, "").expect(200);
        Rest.Response second =
                post(apiNode, "bulk", "/_bulk?refresh=true", bulk).expect(200);

        assertThat(second.at("/items/0")).isEqualTo(first.at("/items/0"));
        assertThat(second.at("/items/1/index/status").asInt()).isEqualTo(201);
        assertThat(post("bulk", "/_bulk?refresh=true", bulk)).isEqualTo(second);
        assertThat(rest.get("/" + blocked + "/_count").at("/count").asInt()).isEqualTo(1);
    }

    @Test
    void aRefusalThatAppliedNothingIsNotTheAnswer() {
        rest.put(index, "{'settings': {'index.blocks.read_only_allow_delete': true}}")
                .expect(200);
        String transaction = "{'operations': [{'index': {'_index': '" + name + "', 'document': {}}}]}";
        post("single", index + "/_doc", "{}").expect(429);
        post("transaction", "/_transaction", transaction).expect(429);
        rest.put(index + "/_settings", "{'index.blocks.read_only_allow_delete': false}")
                .expect(200);

        post("single", index + "/_doc", "{}").expect(201);
        post("transaction", "/_transaction", transaction).expect(200);
    }

    @Test
    void resendsThatArriveWhileASlowBulkRunsAllGetOneAnswer() {
        rest.put(index, "{'settings': {'number_of_shards': 2}}").expect(200);
        String slowly = "{'script': 'for (int i = 0; i < 5000; i++) {} ctx._source.n++', 'upsert': {'n': 1}}";
        String bulk = IntStream.range(0, 2_000)
                .mapToObj(i -> "{'update': {'_id': '" + i % 8 + "'}}\n" + slowly + "\n")
                .collect(Collectors.joining());

        Set<Rest.Response> answers = atOnce("slow", index + "/_bulk", bulk);

        assertThat(answers)
                .singleElement()
                .matches(answer -> !answer.expect(200).at("/errors").asBoolean());
        assertThat(IntStream.range(0, 8).map(id -> counter("" + id))).containsOnly(250);
    }

    @Test
    void aTransactionAcrossPartitionsCommitsOnce() {
        rest.put(index, "{'settings': {'number_of_shards': 2}}").expect(200);
        String operations = IntStream.range(0, 8)
                .mapToObj(id ->
                        "{'update': {'_index': '%s', '_id': '%d', %s}".formatted(name, id, INCREMENT.substring(1)))
                .toList()
                .toString();

        assertThat(atOnce("move", "/_transaction", "{'operations': " + operations + "}"))
                .singleElement()
                .matches(answer -> answer.status() == 200);
        assertThat(IntStream.range(0, 8).map(id -> counter("" + id))).containsOnly(1);
    }

    @Test
    void anAnswerTooLargeToKeepIsMadeAgainFromTheJournal() {
        rest.put(index, "{'mappings': {'dynamic': false}}").expect(200);
        rest.put(index + "/_doc/1", "{'n': 0, 'text': '" + "x".repeat(9 << 20) + "'}")
                .expect(201);

        Rest.Response first =
                post("large", index + "/_update/1?_source=true", INCREMENT).expect(200);

        assertThat(post(apiNode, "large", index + "/_update/1?_source=true", INCREMENT)
                        .equals(first))
                .isTrue();
        assertThat(counter("1")).isEqualTo(1);
    }

    @Test
    void requestsThatCannotResumeRunOnceToo() {
        rest.put(index + "/_doc/1?refresh=true", "{'n': 0}").expect(201);

        assertThat(atOnce("all", index + "/_update_by_query?refresh=true", "{'script': 'ctx._source.n++'}"))
                .singleElement()
                .matches(answer -> answer.at("/updated").asInt() == 1);
        assertThat(counter("1")).isEqualTo(1);

        Rest.Response deleted = send(whole, "drop", "DELETE", index, "").expect(200);
        rest.put(index, "").expect(200);
        assertThat(send(apiNode, "drop", "DELETE", index, "")).isEqualTo(deleted);
        rest.get(index).expect(200);
    }

    private Set<Rest.Response> atOnce(String key, String path, String body) {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            return Stream.of(whole, apiNode, whole, apiNode)
                    .map(node -> CompletableFuture.supplyAsync(() -> post(node, key, path, body), threads))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .collect(Collectors.toSet());
        }
    }

    private int counter(String id) {
        return rest.get(index + "/_doc/" + id + "?_source=n").at("/_source/n").asInt();
    }

    private Rest.Response post(String key, String path, String singleQuoted) {
        return post(whole, key, path, singleQuoted);
    }

    private Rest.Response post(Node node, String key, String path, String singleQuoted) {
        return send(node, key, "POST", path, singleQuoted);
    }

    private Rest.Response send(Node node, String key, String method, String path, String singleQuoted) {
        return new Rest(node.url())
                .send(
                        method,
                        path,
                        BodyPublishers.ofString(singleQuoted.replace('\'', '"')),
                        "Idempotency-Key",
                        name + key);
    }

    private void sendAndHangUp(String key, String path, String singleQuoted) throws IOException {
        String request =
                "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nIdempotency-Key: %s\r\nContent-Length: %d\r\n\r\n%s"
                        .formatted(path, name + key, singleQuoted.length(), singleQuoted.replace('\'', '"'));
        try (Socket socket = new Socket(whole.url().getHost(), whole.url().getPort())) {
            socket.getOutputStream().write(request.getBytes(UTF_8));
            // Half of the resends find the request answered, and the others race it.
            if (key.hashCode() % 2 == 0) {
                assertThat(socket.getInputStream().read()).isEqualTo('H');
            }
        }
    }
}
