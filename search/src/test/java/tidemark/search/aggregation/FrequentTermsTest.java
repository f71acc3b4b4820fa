package tidemark.search.aggregation;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.search.aggregation.InMemoryShards.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tidemark.core.memory.MemoryBudget;

/** Shards leave out rare terms. The answers must be those of the plain path, in which they return all. */
class FrequentTermsTest {
    private static final int SHARDS = 3;
    private static final int DOCUMENTS = 15_000;
    private static final String MAPPING = "{'properties': {'tag': {'type': 'keyword'}, 'n': {'type': 'long'}}}";
    private static final String SUM = ", 'aggs': {'sum': {'sum': {'field': 'n'}}}";
    private static final List<String> AGGREGATIONS = List.of(
            "{'terms': {'field': 'tag', 'size': 5}}",
            "{'terms': {'field': 'tag', 'size': 5}" + SUM + "}",
            "{'terms': {'field': 'n', 'size': 5}}",
            "{'terms': {'field': 'n', 'size': 5}" + SUM + "}",
            "{'multi_terms': {'terms': [{'field': 'tag'}, {'field': 'n'}], 'size': 5}}",
            "{'filter': {'exists': {'field': 'n'}}, 'aggs': {'in': {'terms': {'field': 'tag', 'size': 5}}}}");

    private final Random random = new Random(7);

    @Test
    void skewedTermsTakeOneRoundAndLessMemory() throws IOException {
        try (InMemoryShards index = indexOf(id -> random.nextBoolean() ? random.nextInt(8) : 100 + id)) {
            for (String aggregation : AGGREGATIONS) {
                assertThat(needsSecondRound(index, aggregation)).as(aggregation).isFalse();
            }
            index.aggregate("{'a': {'terms': {'field': 'tag', 'size': 5}}}");
            long withoutRare = index.bytesCollected();
            index.aggregate(
                    "{'a': {'terms': {'field': 'tag', 'size': 5, 'min_doc_count': 2, 'order': {'_key': 'asc'}}}}");
            assertThat(withoutRare).isLessThan(index.bytesCollected() / 2);
        }
    }

    @Test
    void evenlySpreadTermsAreAllReturnedAtOnce() throws IOException {
        try (InMemoryShards index = indexOf(id -> random.nextInt(6_000))) {
            for (String aggregation : AGGREGATIONS) {
                assertThat(needsSecondRound(index, aggregation)).as(aggregation).isFalse();
            }
        }
    }

    @Test
    void aTermThatIsFrequentOnOneShardAndRareOnAnotherTakesASecondRound() throws IOException {
        IntUnaryOperator own = id -> 10 * (random.nextInt(100) == 0 ? random.nextInt(SHARDS) : id % SHARDS);
        try (InMemoryShards index =
                indexOf(id -> random.nextBoolean() ? own.applyAsInt(id) + random.nextInt(8) : 100 + id)) {
            for (String aggregation : AGGREGATIONS) {
                assertThat(needsSecondRound(index, aggregation)).as(aggregation).isTrue();
            }
        }
    }

    @Test
    void randomMixturesAreExact() throws IOException {
        for (int round = 0; round < 4; round++) {
            int[] bounds = random.ints(SHARDS, 3, 200).toArray();
            double share = 0.1 + 0.4 * random.nextDouble();
            IntUnaryOperator frequent = id -> (int) (bounds[id % SHARDS] * Math.pow(random.nextDouble(), 3));
            try (InMemoryShards index =
                    indexOf(id -> random.nextDouble() < share ? frequent.applyAsInt(id) : 200 + id)) {
                for (int query = 0; query < 10; query++) {
                    needsSecondRound(
                            index,
                            "{'terms': {'field': 'tag', 'size': %d, 'min_doc_count': %d}}"
                                    .formatted(1 + random.nextInt(8), 1 + random.nextInt(2) * random.nextInt(400)));
                }
            }
        }
    }

    /** Checks the answer, and returns whether the shards had to be asked again. */
    private static boolean needsSecondRound(InMemoryShards index, String aggregation) throws IOException {
        String aggs = "{'a': " + aggregation + "}";
        JsonNode plain = index.aggregateOneByOne(json("{'match_all': {}}"), json(aggs), new MemoryBudget(1 << 28));
        assertThat(index.aggregate(aggs)).as(aggregation).isEqualTo(plain);
        return index.neededSecondRound();
    }

    private static InMemoryShards indexOf(IntUnaryOperator valueOfId) throws IOException {
        List<JsonNode> documents = IntStream.range(0, DOCUMENTS)
                .map(valueOfId)
                .mapToObj(value -> json("{'tag': 't" + value + "', 'n': " + value + "}"))
                .toList();
        return new InMemoryShards().add(MAPPING, SHARDS, documents);
    }
}
