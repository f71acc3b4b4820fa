package tidemark.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.access.SecuredNode.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tidemark.core.json.Json;
import tidemark.server.Rest;
import tidemark.server.TestNode;
import tidemark.server.redis.RedisSocket;

/** The requests that reach a second name, an earlier time, or what another client has left. */
@Tag("slow")
class IndexRightsTest {
    private final String index = TestNode.newIndexName();
    private final String path = "/" + index;
    private final String other = index + "-other";

    @Test
    void thePastNeedsTheHistoryPrivilegeAndRecoveringItNeedsTheTargetToo() {
        admin().put(path + "/_doc/1", "{'a': 1}").expect(201);
        String moment = Instant.now().toString();
        admin().put(path + "/_doc/1", "{'a': 2}").expect(200);
        Rest reader = key(index, "read");
        Rest historian = key(index, "read read_history", other, "create_index");
        String recover = "{'as_of': '%s', 'target': '%s'}".formatted(moment, other);

        reader.get(path + "/_doc/1?as_of=" + moment).expect(403);
        assertThat(reader.post(path + "/_mget?as_of=" + moment, "{'ids': ['1']}")
                        .at("/docs/0/error/type")
                        .asText())
                .isEqualTo("security_exception");
        assertThat(historian.get(path + "/_source/1?as_of=" + moment).json()).isEqualTo(Rest.json("{'a': 1}"));
        historian.post(path + "/_recover", recover).expect(403);
        key(index, "read_history", other, "create_index create_doc")
                .post(path + "/_recover", recover)
                .expect(200);
        key(index, "purge").post(path + "/_purge/1", "").expect(200);
    }

    @Test
    void aFailedRemapNamesADocumentOnlyToThoseWhoMayReadIt() {
        admin().put(path + "/_doc/ada", "{'code': 'secret'}").expect(201);
        Rest manager = key(index, "manage");

        Rest.Response refusal = manager.post(
                        path + "/_remap", "{'mappings': {'properties': {'code': {'type': 'long'}}}}")
                .expect(400);

        for (Rest.Response answer :
                List.of(refusal, manager.get(path + "/_remap").expect(200))) {
            assertThat(answer.text()).contains("does not fit").doesNotContain("secret", "ada");
        }
        assertThat(key(index, "manage read").get(path + "/_remap").text()).contains("[ada]", "[code]");
    }

    @Test
    void aFailedShrinkNamesADocumentOnlyToThoseWhoMayReadIt() {
        admin().put(path, "{'settings': {'number_of_shards': 2}}").expect(200);
        IntStream.range(0, 8).forEach(routing -> admin().put(path + "/_doc/lovelace?routing=" + routing, "{}"));
        Rest manager = key(index, "manage");

        Rest.Response refusal = manager.post(path + "/_move", "{'settings': {'number_of_shards': 1}}")
                .expect(400);

        for (Rest.Response answer :
                List.of(refusal, manager.get(path + "/_move").expect(200))) {
            assertThat(answer.text()).contains("two documents").doesNotContain("lovelace");
        }
        assertThat(key(index, "manage read").get(path + "/_move").text()).contains("[lovelace]");
    }

    @Test
    void aResendIsRefusedOnceARightThatItsPatternOrPipelineUsedIsGone() {
        admin().put(
                        "/_ingest/pipeline" + path,
                        "{'processors': [{'set': {'field': '_index', 'value': '" + other + "'}}]}")
                .expect(200);
        admin().put(path, "{}").expect(200);
        admin().put("/" + other + "/_doc/1", "{'a': 'secret'}").expect(201);
        Rest user = userWith("'all'");
        String own = "{'names': '" + index + "', 'privileges': 'all'}";
        String second = "{'names': '" + other + "', 'privileges': 'all'";
        grantAll(own + ", " + second + "}");
        String failing = "'script': 'Integer.parseInt(ctx._source.a)'";
        Map<String, String> requests = Map.of(
                path + "/_update/1?pipeline=" + index,
                "{'doc': {'b': 1}, 'upsert': {}, '_source': true}",
                path + "/_update/1?refresh&pipeline=" + index,
                "{" + failing + ", 'upsert': {}}",
                "/_reindex",
                "{'source': {'index': '" + index + "-*'}, 'dest': {'index': '" + index + "'}, " + failing + "}");
        Map<String, Rest.Response> first = sendWithKeys(user, requests);
        assertThat(first.values())
                .allSatisfy(answer -> assertThat(answer.text()).contains("secret"));

        for (String less : List.of(own, own + ", " + second + ", 'query': {'term': {'a': 'public'}}}")) {
            grantAll(less);
            assertThat(sendWithKeys(user, requests).values())
                    .allSatisfy(answer -> assertThat(answer.expect(403).text()).doesNotContain("secret"));
        }
        grantAll(second + "}, {'names': 'more', 'privileges': 'read'}, " + own);
        assertThat(sendWithKeys(user, requests)).isEqualTo(first);
    }

    @Test
    void aResendGetsTheFirstAnswerOnlyWhileItsCallerKeepsItsRights() {
        admin().put(path + "/_doc/1", "{'a': 'secret'}").expect(201);
        Rest user = userWith("['index', 'read']");
        String update = "{'doc': {'b': 1}, '_source': true}";
        Map<String, String> requests = Map.of(
                path + "/_update/1",
                update,
                path + "/_bulk",
                "{'delete': {'_id': 'refused'}}\n{'update': {'_id': '1'}}\n" + update + "\n",
                path + "/_update_by_query",
                "{'script': 'Integer.parseInt(ctx._source.a)'}",
                "/_transaction",
                "{'operations': [{'get': {'_index': '" + index + "', '_id': '1'}}]}");
        Map<String, Rest.Response> first = sendWithKeys(user, requests);

        grant("['index']");
        for (String target : requests.keySet()) {
            assertThat(first.get(target).text()).contains("secret");
            assertThat(sendWithKeys(user, requests).get(target).expect(403).text())
                    .contains("may have been applied")
                    .doesNotContain("secret");
        }
        grant("['index', 'read', 'monitor']");
        assertThat(sendWithKeys(user, requests)).isEqualTo(first);
    }

    @Test
    void aResendUnderVeryManyRightsNeedsThemUnchanged() {
        admin().put(path + "/_doc/1", "{'a': 'secret'}").expect(201);
        Rest user = userWith("'read'");
        String names = Json.tree(
                        IntStream.range(0, 200).mapToObj(i -> other + i).toList())
                .toString();
        String many = "{'names': " + names + ", 'privileges': 'read'}, {'names': '" + index + "', 'privileges': ";
        grantAll(many + "['index', 'read']}");
        Map<String, String> update = Map.of(path + "/_update/1", "{'doc': {'b': 1}, '_source': true}");
        Map<String, Rest.Response> first = sendWithKeys(user, update);

        assertThat(sendWithKeys(user, update)).isEqualTo(first);
        grantAll(many + "'index'}");
        sendWithKeys(user, update).values().forEach(answer -> answer.expect(403));
    }

    @Test
    void managingAnIndexIsNoWayToReadItUnderAnotherName() {
        admin().put(path + "/_doc/1", "{'a': 1}").expect(201);
        Rest manager = key(index + "*", "manage", other, "all");
        String aliased = "{'aliases': {'" + other + "': {}}}";

        manager.put(path + "/_alias/" + other, "").expect(403);
        manager.put(path + "-new", aliased).expect(403);
        manager.post(path + "/_clone/" + other, "").expect(403);
        key(index, "all").post(path + "/_clone/" + other, "").expect(403);
        key(index, "all").put(path + "/_alias/" + other, "").expect(403);
        manager.put(path + "/_alias/" + index + "-unread", "").expect(200);
        key(index, "manage read", other, "manage read")
                .put(path + "/_alias/" + other, "")
                .expect(200);
        key(other, "read").get("/" + other + "/_doc/1").expect(200);
    }

    @Test
    void neitherAKeyThatReadsNothingNorAPlaceholderGetsAroundTheRuleOnAliases() {
        admin().put(path, "").expect(200);
        String manages = "{'names': '" + index + "*', 'privileges': 'manage'}";
        Rest maker = SecuredNode.key("{'cluster': ['manage_own_api_key'], 'indices': [" + manages + ", {'names': '"
                        + other + "', 'privileges': 'read'}]}")
                .rest();
        Rest made = SecuredNode.key(maker, "'role_descriptors': {'only': {'indices': [" + manages + "]}}")
                .rest();

        made.put(path + "/_alias/" + other, "").expect(403);
        made.put(path + "/_alias/" + index + "-unread", "").expect(200);
        key("*", "manage", other, "read")
                .put(path + "-o", "{'aliases': {'{index}ther': {}}}")
                .expect(403);
    }

    @Test
    void aPatternDoesNotTellWhetherItFitsANameThatIsNotGranted() {
        admin().put(path, "").expect(200);
        admin().put("/" + other, "").expect(200);
        Rest reader = key(index, "read");

        reader.get(path + "," + other + "*/_count?allow_no_indices=false").expect(404);
        reader.get(path + "," + other + "*/_count").expect(200);
    }

    @Test
    void aScriptCannotReadADocumentThatAnotherCommandOfItsTransactionWrites() throws IOException {
        admin().put(path + "/_doc/1", "{'a': 'hidden'}").expect(201);
        SecuredNode.Key key = SecuredNode.key("{'indices': [{'names': '" + index + "', 'privileges': 'write'},"
                + " {'names': '" + other + "', 'privileges': 'all'}]}");
        String written = "_doc:" + index + ":1";
        try (RedisSocket redis = key.redis()) {
            assertThat(redis.run(
                            "MULTI",
                            "JSON.SET " + written + " $ {} NX",
                            "EVAL \"return redis.call('JSON.GET', '" + written + "')\" 1 _doc:" + other + ":1",
                            "EXEC"))
                    .contains("that the script declares among its KEYS")
                    .doesNotContain("hidden");
        }
    }

    @Test
    void aRolloverNeedsTheRightToCreateTheNextIndex() {
        admin().put(path + "-000001", "{'aliases': {'" + index + "': {}}}").expect(200);

        key(index, "manage").post(path + "/_rollover", "").expect(403);
        key(index, "manage", index + "-0*", "create_index")
                .post(path + "/_rollover/" + other, "")
                .expect(403);
        key(index, "manage", index + "-0*", "create_index")
                .post(path + "/_rollover", "")
                .expect(200);
    }

    @Test
    void aPipelineWritesOnlyWhereItsCallerMay() {
        admin().put("/_ingest/pipeline" + path, "{'processors': [{'set': {'field': '_index', 'value': '{{{to}}}'}}]}")
                .expect(200);
        admin().put(path, "{'settings': {'default_pipeline': '" + index + "'}}").expect(200);
        admin().put("/" + other, "").expect(200);
        String document = "{'to': '" + other + "'}";
        String transaction = "{'operations': [{'index': {'_index': '%s', 'document': %s}}]}".formatted(index, document);

        for (Rest half : List.of(key(index, "all"), key(other, "all"))) {
            half.post(path + "/_doc", document).expect(403);
            half.post("/_transaction", transaction).expect(403);
        }
        key(index, "create_doc", other, "create_doc")
                .post(path + "/_doc", document)
                .expect(201);
        assertThat(admin().get("/" + other + "/_count").at("/count").asInt()).isOne();
    }

    @Test
    void rightsOnADataStreamCoverItsBackingIndices() {
        admin().put("/_index_template" + path, "{'index_patterns': ['" + index + "'], 'data_stream': {}}")
                .expect(200);
        String event = "{'@timestamp': '2027-01-01'}";
        key(index, "create_doc").post(path + "/_doc", event).expect(403);
        Rest.Response written = key(index, "create_doc auto_configure")
                .post(path + "/_doc", event)
                .expect(201);
        String document = "/" + written.at("/_index").asText() + "/_doc/"
                + written.at("/_id").asText();
        Rest owner = key(index, "all");

        owner.post(path + "/_rollover", "").expect(200);
        owner.get(document).expect(200);
        key(other, "all").get(document).expect(403);
        assertThat(owner.get("/_count").at("/count").asInt()).isOne();
        assertThat(owner.post(path + "/_delete_by_query?q=*", "")
                        .expect(200)
                        .at("/deleted")
                        .asInt())
                .isOne();
    }

    @Test
    void dateMathIsCheckedAsTheNameThatItGives() {
        String dated = "/%3C" + index + "-%7Bnow%7Byyyy%7D%7D%3E";

        key("*now*", "all").put(dated, "").expect(403);
        key(index + "-2*", "all").put(dated, "").expect(200);
        key(index + "-2*", "create_doc").post(dated + "/_doc", "{}").expect(201);
    }

    @Test
    void aTaskBelongsToWhoeverStartedIt() {
        admin().post(path + "/_bulk", "{'index': {}}\n{}\n".repeat(3)).expect(200);
        Rest starter = key(index, "all");
        Rest stranger = key(index, "all");
        Rest monitor = SecuredNode.key("{'cluster': ['monitor']}").rest();
        String id = starter.post(
                        path + "/_update_by_query?wait_for_completion=false&scroll_size=1&requests_per_second=0.001",
                        "")
                .at("/task")
                .asText();
        String rethrottle = "/_update_by_query/" + id + "/_rethrottle?requests_per_second=0.002";

        stranger.get("/_tasks/" + id).expect(403);
        stranger.post("/_tasks/" + id + "/_cancel", "").expect(403);
        stranger.post(rethrottle, "").expect(403);
        assertThat(monitor.get("/_tasks?detailed").text()).contains(id).doesNotContain(index);
        starter.post(rethrottle, "").expect(200);
        starter.post("/_tasks/" + id + "/_cancel", "").expect(200);

        assertThat(starter.get("/_tasks/" + id + "?wait_for_completion=true")
                        .expect(200)
                        .text())
                .contains(index);
        assertThat(monitor.get("/_tasks/" + id).expect(200).text()).doesNotContain(index);
        stranger.get("/_tasks/" + id).expect(403);
    }

    @Test
    void aStoredAnswerAndAScrollServeOnlyTheKeyThatMadeThem() {
        Rest first = key(index, "all");
        Rest second = key(index, "all");
        Function<Rest, String> write =
                client -> client.send("POST", path + "/_doc", BodyPublishers.ofString("{}"), "Idempotency-Key", index)
                        .expect(201)
                        .at("/_id")
                        .asText();

        assertThat(write.apply(first)).isEqualTo(write.apply(first)).isNotEqualTo(write.apply(second));

        String scroll = "{'scroll_id': '"
                + first.get(path + "/_search?scroll=1m&size=1")
                        .at("/_scroll_id")
                        .asText() + "'}";
        second.post("/_search/scroll", scroll).expect(404);
        second.delete("/_search/scroll/_all");
        first.post("/_search/scroll", scroll).expect(200);
    }

    @Test
    void underAQueryAKeyAddsOnlyDocumentsThatMatchIt() {
        admin().put(path, "{'mappings': {'properties': {'tenant': {'type': 'keyword'}}}}")
                .expect(200);
        Rest tenant = SecuredNode.key("{'indices': [{'names': ['" + index
                        + "'], 'privileges': ['all'], 'query': {'term': {'tenant': 'a'}}}]}")
                .rest();

        tenant.post(path + "/_doc", "{'tenant': 'b'}").expect(403);
        tenant.put(path + "/_create/1", "{'tenant': 'a'}").expect(201);
        tenant.get(path + "/_doc/1").expect(200);
        tenant.put(path + "/_doc/1", "{'tenant': 'a'}").expect(403);
        assertThat(admin().get(path + "/_count").at("/count").asInt()).isOne();
    }

    @Test
    void aScriptHasTheRightsOfItsCallerAndCanAskForThem() throws IOException {
        SecuredNode.Key key = SecuredNode.key(
                "{'applications': [{'application': 'redis', 'resources': 'log:*', 'privileges': 'write'}]}");
        try (RedisSocket redis = key.redis()) {
            assertThat(redis.call("EVAL \"return redis.call('SET', 'log:1', 'a')\" 0"))
                    .isEqualTo("OK");
            assertThat(redis.call("EVAL \"return redis.call('SET', 'log:1', 'b', 'GET')\" 0"))
                    .startsWith("NOPERM");
            assertThat(redis.call(
                            "EVAL \"return {redis.acl_check_cmd('DEL', 'log:1'), redis.acl_check_cmd('DEL', 'a')}\" 0"))
                    .isEqualTo("[1, nil]");
        }
    }

    /** Makes a key from pairs of a name and its privileges, which are separated by spaces. */
    private static Rest key(String... grants) {
        ArrayNode indices = Json.array();
        for (int i = 0; i < grants.length; i += 2) {
            indices.addObject().put("names", grants[i]).set("privileges", Json.tree(grants[i + 1].split(" ")));
        }
        return SecuredNode.key("{'indices': " + indices + "}").rest();
    }

    /** Signs in a new user, whose one role gives these privileges on the index. */
    private Rest userWith(String privileges) {
        grant(privileges);
        admin().put("/_security/user/" + index, "{'password': 'a long password', 'roles': ['" + index + "']}")
                .expect(200);
        return admin().signedIn(SecuredNode.basic(index, "a long password"));
    }

    private void grant(String privileges) {
        grantAll("{'names': '" + index + "', 'privileges': " + privileges + "}");
    }

    private void grantAll(String grants) {
        admin().put("/_security/role/" + index, "{'indices': [" + grants + "]}").expect(200);
    }

    /** Posts each body to its path, which is also its idempotency key. */
    private static Map<String, Rest.Response> sendWithKeys(Rest user, Map<String, String> bodies) {
        return Maps.toMap(
                bodies.keySet(),
                target -> user.send(
                        "POST",
                        target,
                        BodyPublishers.ofString(bodies.get(target).replace('\'', '"')),
                        "Idempotency-Key",
                        target));
    }
}
