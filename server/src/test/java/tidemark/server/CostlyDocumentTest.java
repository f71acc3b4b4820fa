package tidemark.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class CostlyDocumentTest {
    private static final String REFUSAL = "indexing the document would take more than [128mb] of memory";
    private static final String AS_YOU_TYPE = "{'properties': {'body': {'type': 'search_as_you_type'}}}";
    private static final String PLAIN = "{'mappings': {'properties': {'body': {'type': 'text'}}}}";

    /** The document is under a megabyte, but the prefixes of its shingles make millions of distinct terms. */
    private static final String WORDS = new Random(1)
            .ints(120_000, 1 << 26, Integer.MAX_VALUE)
            .mapToObj(number -> Integer.toString(number, 36))
            .collect(joining(" "));

    private static final String COSTLY = "{'body': '" + WORDS + "'}";

    private final Rest rest = TestNode.rest();

    @Test
    void noKindOfWriteStoresADocumentWhoseTermsWouldNotFitInAnIndexer() {
        String index = TestNode.newIndex("{'mappings': " + AS_YOU_TYPE + "}");
        rest.put(index + "/_doc/1", "{'body': 'short'}").expect(201);
        String script = "{'source': 'ctx._source.body = params.body', 'params': " + COSTLY + "}";

        assertThat(rest.put(index + "/_doc/1", COSTLY).expect(400).text()).contains(REFUSAL, "body._index_prefix");
        assertThat(rest.post(index + "/_update/1", "{'script': " + script + "}").text())
                .contains(REFUSAL);
        try (Jedis redis = new Jedis("127.0.0.1", TestNode.redisPort(), 60_000)) {
            String key = "_doc:" + index.substring(1) + ":1";
            assertThatThrownBy(
                            () -> redis.sendCommand(() -> "JSON.SET".getBytes(UTF_8), key, "$.body", '"' + WORDS + '"'))
                    .hasMessageContaining(REFUSAL);
        }
        assertThat(rest.get(index + "/_doc/1").at("/_version").asInt()).isOne();
    }

    @Test
    void neitherAReindexNorARemapGetsAroundTheLimit() {
        String plain = TestNode.newIndex(PLAIN);
        String copy = TestNode.newIndex("{'mappings': " + AS_YOU_TYPE + "}");
        rest.put(plain + "/_doc/1?refresh=true", COSTLY).expect(201);
        String reindex =
                "{'source': {'index': '" + plain.substring(1) + "'}, 'dest': {'index': '" + copy.substring(1) + "'}}";

        assertThat(rest.post("/_reindex", reindex).text()).contains(REFUSAL);
        assertThat(rest.post(plain + "/_remap", "{'mappings': " + AS_YOU_TYPE + "}")
                        .text())
                .contains(REFUSAL);
    }
}
