package tidemark.server.changes;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import tidemark.server.Rest;
import tidemark.server.TestNode;

class LookBackTest {
    private final Rest rest = TestNode.rest();
    private final String name = TestNode.newIndexName();
    private final String index = "/" + name;

    @Test
    void everyReadByIdTakesAMoment() {
        rest.put(index + "/_doc/1?routing=r", "{'price': 1.50}").expect(201);
        String then = pastMoment();
        rest.delete(index + "/_doc/1?routing=r").expect(200);

        assertThat(rest.get(index + "/_source/1?routing=r&as_of=" + then).text())
                .isEqualTo("{\"price\": 1.50}");
        assertThat(rest.post(index + "/_mget?routing=r&as_of=" + then, "{'ids': ['1', '2']}")
                        .json()
                        .findValuesAsText("found"))
                .containsExactly("true", "false");
        rest.get(index + "/_doc/1?routing=r&as_of=now").expect(404);
        rest.get(index + "/_doc/1?routing=r&as_of=now-1h").expect(404);
    }

    @Test
    void aMomentOutsideTheHistoryIsRefused() {
        rest.put(index + "/_doc/1", "{}").expect(201);

        for (String path : List.of("/_doc/1?as_of=", "/_history/1?as_of=", "/_changes?since=")) {
            rest.get(index + path + "now-8d").expect(410);
            assertThat(rest.get(index + path + "now+1d").expect(400).text()).contains("in the future");
            assertThat(rest.get(index + path + "2030-13-45").expect(400).text()).contains("must be a time");
        }
        rest.post(index + "/_recover", "{'as_of': 'now-8d', 'target': 'never'}").expect(410);
        rest.post(index + "/_recover", "{'as_of': 'now-1d', 'target': 'never'}").expect(404);
        rest.post(index + "/_recover", "{'as_of': 'now', 'target': '" + name + "'}")
                .expect(400);
        rest.get("/never").expect(404);
    }

    @Test
    void theFeedStartsAtAMomentAndThePartsOfATransactionShareTheirTime() {
        rest.put(index, "{'settings': {'number_of_shards': 4}}").expect(200);
        IntStream.range(0, 8)
                .forEach(id -> rest.put(index + "/_doc/" + id, "{}").expect(201));
        String then = pastMoment(1);
        rest.post(
                        "/_transaction",
                        IntStream.range(0, 8)
                                .mapToObj(id -> "{'index': {'_index': '%s', '_id': '%d', 'document': {'n': 1}}}"
                                        .formatted(name, id))
                                .collect(joining(",", "{'operations': [", "]}")))
                .expect(200);

        List<JsonNode> changes = new ArrayList<>();
        JsonNode page = Rest.json("{'next': '" + then + "', 'caught_up': false}");
        while (!page.get("caught_up").asBoolean()) {
            page = rest.get(index + "/_changes?size=3&since=" + page.get("next").asText())
                    .expect(200)
                    .json();
            page.get("changes").forEach(changes::add);
        }
        assertThat(changes).hasSize(8).allMatch(change -> change.get("_version").asInt() == 2);
        assertThat(changes.stream().map(change -> change.get("time").asText()).distinct())
                .singleElement(InstanceOfAssertFactories.STRING)
                .matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z");
    }

    @Test
    void aDeletedIndexComesBackAlthoughItsNameWasUsedAgain() {
        rest.put(index + "/_doc/1", "{'city': 'Oslo'}").expect(201);
        String then = pastMoment();
        rest.delete(index).expect(200);
        rest.put(index + "/_doc/2", "{'city': 7}").expect(201);
        rest.delete(index).expect(200);

        String task = rest.post(
                        index + "/_recover?wait_for_completion=false",
                        "{'as_of': '%s', 'target': '%s'}".formatted(then, name))
                .expect(200)
                .at("/task")
                .asText();
        assertThat(rest.get("/_tasks/" + task + "?wait_for_completion=true")
                        .at("/response/index")
                        .asText())
                .isEqualTo(name);
        assertThat(rest.get(index + "/_search?q=city:oslo").json().findValuesAsText("_id"))
                .containsExactly("1");
        assertThat(rest.put(index + "/_doc/1?if_seq_no=0&if_primary_term=1", "{}")
                        .expect(200)
                        .at("/_version")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void aConditionFromAfterTheMomentNeverMatchesInARecoveredIndex() {
        rest.put(index + "/_doc/1", "{}").expect(201);
        String then = pastMoment();
        JsonNode lost = rest.put(index + "/_doc/1", "{'by': 'ada'}").json();
        rest.delete(index).expect(200);
        rest.post(index + "/_recover", "{'as_of': '%s', 'target': '%s'}".formatted(then, name))
                .expect(200);

        rest.put(index + "/_doc/1", "{'by': 'bob'}").expect(200);

        rest.put(
                        index + "/_doc/1?if_seq_no=" + lost.get("_seq_no") + "&if_primary_term="
                                + lost.get("_primary_term"),
                        "{}")
                .expect(409);
    }

    @Test
    void afterAPurgeNoApiGivesAnyVersion() {
        rest.put(index + "/_doc/ada", "{'street': 'secret 0'}").expect(201);
        String inAnEarlierIndex = pastMoment();
        rest.delete(index).expect(200);
        rest.put(index, "{'settings': {'refresh_interval': '1h'}}").expect(200);
        rest.put(index + "/_doc/other", "{'street': 'public'}").expect(201);
        rest.put(index + "/_doc/ada?refresh=true", "{'street': 'secret 1'}").expect(201);
        String then = pastMoment();
        assertThat(keyedUpdate().expect(200).text()).contains("secret");
        String pointInTime =
                rest.post(index + "/_pit?keep_alive=1m", "").at("/id").asText();

        assertThat(rest.post(index + "/_purge/ada", "").expect(200).at("/found").asBoolean())
                .isTrue();

        assertThat(List.of(
                        rest.get(index + "/_doc/ada").expect(404),
                        rest.get(index + "/_doc/ada?as_of=" + then).expect(404),
                        rest.get(index + "/_history/ada").expect(200),
                        rest.get(index + "/_changes").expect(200),
                        rest.get(index + "/_search").expect(200),
                        rest.post("/_search", "{'pit': {'id': '" + pointInTime + "'}}")
                                .expect(404),
                        keyedUpdate().expect(200),
                        recovered(inAnEarlierIndex)))
                .noneMatch(answer -> answer.text().contains("secret"));
        assertThat(recovered(then).text()).contains("public").doesNotContain("secret");
        assertThat(rest.get(index + "/_changes").json().findValuesAsText("op")).containsExactly("index", "delete");

        rest.put(index + "/_doc/ada", "{'street': 'new'}").expect(201);
        assertThat(rest.get(index + "/_history/ada").json().findValuesAsText("street"))
                .containsExactly("new");
    }

    @Test
    void afterAPurgeNoWordComesFromTheSegmentThatStillHoldsIt() {
        rest.put(
                        index,
                        "{'settings': {'refresh_interval': -1}, 'mappings': {'properties': {'street': {'type': 'text', 'fields': {'start': {'type': 'completion'}, 'whole': {'type': 'keyword'}}}}}}")
                .expect(200);
        // With this many other documents, one delete does not make Lucene rewrite the segment.
        rest.post(
                        index + "/_bulk?refresh",
                        "{'index': {'_id': 'ada'}}\n{'street': 'secret'}\n"
                                + "{'index': {}}\n{'street': 'secrecy'}\n".repeat(200))
                .expect(200);
        rest.post(index + "/_forcemerge?max_num_segments=1", "").expect(200);
        String prefix = "'query': {'prefix': {'street': {'value': 'sec', 'rewrite': 'constant_score_boolean'}}}";
        String other =
                rest.get(index + "/_search?q=secrecy").at("/hits/hits/0/_id").asText();
        Supplier<List<String>> answers = () -> Stream.of(
                        rest.post(
                                index + "/_search?size=0",
                                "{'suggest': {'s': {'text': 'secrec', 'term': {'field': 'street'}}}}"),
                        rest.post(
                                index + "/_search?size=0",
                                "{'suggest': {'s': {'text': 'secrec', 'phrase': {'field': 'street', 'confidence': 0}}}}"),
                        rest.post(
                                index + "/_search?size=0",
                                "{'suggest': {'s': {'prefix': 'sec', 'completion': {'field': 'street.start', 'skip_duplicates': true}}}}"),
                        rest.post(
                                index + "/_search?size=0",
                                "{'aggs': {'a': {'terms': {'field': 'street.whole', 'min_doc_count': 0}}}}"),
                        rest.post(index + "/_search?size=0", "{'profile': true, " + prefix + "}"),
                        rest.post(index + "/_search?size=1", "{'explain': true, " + prefix + "}"),
                        rest.post(index + "/_explain/" + other, "{" + prefix + "}"),
                        rest.post(index + "/_validate/query?rewrite", "{" + prefix + "}"))
                .map(answer -> answer.expect(200).text())
                .toList();
        assertThat(answers.get()).allSatisfy(answer -> assertThat(answer).contains("secret", "secrecy"));

        rest.post(index + "/_purge/ada", "").expect(200);

        assertThat(rest.get(index + "/_stats")
                        .at("/_all/primaries/docs/deleted")
                        .asInt())
                .isOne();
        assertThat(answers.get())
                .allSatisfy(answer -> assertThat(answer).contains("secrecy").doesNotContain("secret"));
    }

    @Test
    void aPurgeLeavesNoValueInTheErrorOfARemap() {
        rest.put(index + "/_doc/ada", "{'street': 'secret'}").expect(201);
        rest.post(index + "/_remap", "{'mappings': {'properties': {'street': {'type': 'long'}}}}")
                .expect(400);

        rest.post(index + "/_purge/ada", "").expect(200);

        assertThat(rest.get(index + "/_remap").text())
                .contains("[street]", "[long]")
                .doesNotContain("secret");
    }

    @Test
    void aPurgeReachesAStoredAnswerFromAnEarlierIndexOfTheSameName() {
        IntStream.range(0, 3).forEach(unused -> rest.put(index + "/_doc/ada", "{'street': 'secret'}"));
        assertThat(keyedUpdate().text()).contains("secret");
        rest.delete(index).expect(200);
        rest.put(index, "{}").expect(200);

        rest.post(index + "/_purge/ada", "").expect(200);

        assertThat(keyedUpdate().expect(200).text()).doesNotContain("secret");
    }

    @Test
    void aPurgeReachesADeletedIndexOnlyWhenAsked() {
        rest.put(index + "/_doc/ada", "{'street': 'secret'}").expect(201);
        String then = pastMoment();
        rest.delete(index).expect(200);

        assertThat(rest.post(index + "/_purge/ada", "").expect(404).text()).contains("ignore_unavailable");
        assertThat(recovered(then).text()).contains("secret");
        rest.post(index + "/_purge/ada?ignore_unavailable=true", "").expect(200);
        assertThat(recovered(then).text()).doesNotContain("secret");
    }

    @Test
    void aRecoveredIndexIsOpenAndHasNoPolicy() {
        rest.put(index, "{'settings': {'lifecycle.name': 'expire'}}").expect(200);
        rest.put(index + "/_doc/1", "{'city': 'Oslo'}").expect(201);
        rest.put(index + "/_block/write", "").expect(200);
        rest.post(index + "/_close", "").expect(200);
        String then = pastMoment();
        rest.delete(index).expect(200);

        rest.post(index + "/_recover", "{'as_of': '%s', 'target': '%s'}".formatted(then, name))
                .expect(200);

        assertThat(rest.get(index + "/_count").expect(200).at("/count").asInt()).isOne();
        assertThat(rest.get(index + "/_settings").text()).contains("blocks").doesNotContain("expire");
    }

    @Test
    void aDataStreamIsRecoveredAndPurgedThroughItsBackingIndices() {
        rest.put("/_index_template/" + name, "{'index_patterns': '" + name + "', 'data_stream': {}}")
                .expect(200);
        String backing = rest.put(index + "/_create/ada", "{'@timestamp': 1, 'street': 'secret'}")
                .expect(201)
                .at("/_index")
                .asText();
        String copy = TestNode.newIndexName();
        String recovery = "{'as_of': '%s', 'target': '%s'}".formatted(pastMoment(), copy);

        assertThat(List.of(
                        rest.post(index + "/_purge/ada?ignore_unavailable=true", ""),
                        rest.post(index + "/_recover", recovery)))
                .allMatch(answer -> answer.expect(404).text().contains("backing indices"));
        rest.post("/" + backing + "/_recover", recovery).expect(200);
        rest.post("/" + backing + "/_purge/ada", "").expect(200);

        assertThat(rest.get("/" + backing + "/_changes").expect(200).text()).doesNotContain("secret");
        assertThat(rest.get("/" + copy + "*/_search").text()).contains("secret");
        rest.put("/" + copy + "/_doc/undated", "{}").expect(201);
        rest.delete("/_data_stream" + index).expect(200);
        rest.delete("/_index_template/" + name).expect(200);
    }

    private Rest.Response keyedUpdate() {
        return rest.send(
                "POST",
                index + "/_update/ada?_source=true",
                BodyPublishers.ofString("{\"doc\": {\"age\": 36}}"),
                "Content-Type",
                "application/json",
                "Idempotency-Key",
                name);
    }

    private Rest.Response recovered(String moment) {
        return recovered(index, moment);
    }

    /** Recovers the index under a new name, and returns all that the new index's feed shows. */
    static Rest.Response recovered(String index, String moment) {
        Rest rest = TestNode.rest();
        String target = TestNode.newIndexName();
        rest.post(index + "/_recover", "{'as_of': '%s', 'target': '%s'}".formatted(moment, target))
                .expect(200);
        return rest.get("/" + target + "/_changes").expect(200);
    }

    static String pastMoment() {
        return pastMoment(0);
    }

    /** Returns a moment this many milliseconds from now, once the clock has passed it. */
    private static String pastMoment(int ahead) {
        Instant moment = Instant.ofEpochMilli(System.currentTimeMillis() + ahead);
        await().pollInterval(Duration.ofMillis(1)).until(() -> System.currentTimeMillis() > moment.toEpochMilli());
        return moment.toString();
    }
}
