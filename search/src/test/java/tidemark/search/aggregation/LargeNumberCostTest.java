package tidemark.search.aggregation;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.search.aggregation.InMemoryShards.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import tidemark.core.mapping.Mapping;
import tidemark.core.memory.MemoryBudget;

class LargeNumberCostTest {
    private static final long FIRST = 1L << 60;
    private static final int DOCUMENTS = 10_000;

    @Test
    void largeNumbersTakeMemoryOnlyWhereTheyMatchAndMustBeToldApart() throws IOException {
        Mapping guessed = Mapping.fromStored(json("{'properties': {'n': {'type': 'float', 'guessed': true}}}"));
        List<JsonNode> ids = LongStream.range(FIRST, FIRST + DOCUMENTS)
                .mapToObj(n -> json("{'n': " + n + "}"))
                .toList();
        MemoryBudget small = new MemoryBudget(40L * DOCUMENTS);
        try (InMemoryShards shards = new InMemoryShards().add(guessed, 1, ids)) {
            JsonNode few = shards.aggregate(
                    json("{'range': {'n': {'lt': " + (FIRST + 10) + "}}}"),
                    json("{'a': {'terms': {'field': 'n'}}}"),
                    small);
            JsonNode all = shards.aggregate(
                    json("{'match_all': {}}"),
                    json("{'a': {'value_count': {'field': 'n'}}, 'b': {'missing': {'field': 'n'}}}"),
                    small);

            assertThat(few.at("/a/buckets")).hasSize(10);
            assertThat(all.at("/a/value").asInt()).isEqualTo(DOCUMENTS);
            assertThat(all.at("/b/doc_count").asInt()).isZero();
        }
    }
}
