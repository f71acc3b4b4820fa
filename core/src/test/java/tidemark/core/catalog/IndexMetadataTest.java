package tidemark.core.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tidemark.core.catalog.CatalogFixtures.index;
import static tidemark.core.catalog.CatalogFixtures.json;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tidemark.core.mapping.Mapping;
import tidemark.core.shard.ShardId;

class IndexMetadataTest {
    private static final List<String> IDS = List.of(
            "1", "2", "3", "4", "5", "42", "flat-7", "a/b c", "珠江帝景", "🏠", "Zx9_k2QBv7TnLw0aH3pE", "user@example.com");

    /** The expected shards are what OpenSearch 3.5 answered to {@code _search_shards?routing=ID}. */
    @ParameterizedTest
    @CsvSource({
        "1, , 0 0 0 0 0 0 0 0 0 0 0 0",
        "2, , 0 0 0 1 0 0 1 1 1 0 0 1",
        "3, , 2 1 1 1 0 0 2 2 0 2 2 1",
        "4, , 0 0 0 3 1 1 2 3 2 0 0 2",
        "5, , 4 3 0 1 0 0 2 0 4 2 1 4",
        "5, 5, 3 2 4 2 1 1 1 1 3 2 1 1",
        "30, , 17 4 2 27 10 2 1 13 16 8 14 6"
    })
    void idsLandOnTheShardsThatElasticsearchChooses(int shards, @Nullable Integer routingShards, String expected) {
        IndexMetadata index = index(
                "houses", "{'number_of_shards': " + shards + ", 'number_of_routing_shards': " + routingShards + "}");

        assertThat(IDS.stream()
                        .map(id -> Integer.toString(index.shardFor(id, null).number())))
                .containsExactly(expected.split(" "));
    }

    @Test
    void aRoutingValueTakesThePlaceOfTheId() {
        IndexMetadata index = index("houses", "{'number_of_shards': 5}");

        assertThat(index.shardFor("1", "2"))
                .isEqualTo(index.shardFor("2", null))
                .isNotEqualTo(index.shardFor("1", null));
    }

    @Test
    void shardsTakeTheGivenPartitionsInOrderAndWrapAround() {
        assertThat(index("houses", "{'number_of_shards': 5}").shards())
                .extracting(ShardId::partition)
                .containsExactly(3, 0, 2, 3, 0);
    }

    @Test
    void routingShardsMustBeAMultipleOfTheShards() {
        assertThatThrownBy(() -> index("houses", "{'number_of_shards': 4, 'number_of_routing_shards': 6}"))
                .hasMessageContaining("multiple");
    }

    @Test
    void theVersionRisesWithEveryChangeAndOnlyThen() {
        Mapping mapping = Mapping.parse(json("{'properties': {'price': {'type': 'long'}}}"));
        FlatSettings slower = FlatSettings.parse(json("{'refresh_interval': '5s'}"));

        IndexMetadata changed = index("houses", "{}").withMapping(mapping).withSettings(slower);

        assertThat(changed.version()).isEqualTo(3);
        assertThat(changed.withMapping(mapping).withSettings(slower).withAliases(Map.of()))
                .isSameAs(changed);
    }

    @Test
    void aMappingPastTheIndexsLimitIsRefused() {
        Mapping two = Mapping.parse(json("{'properties': {'a': {'type': 'long'}, 'b': {'type': 'long'}}}"));

        assertThatThrownBy(() ->
                        index("houses", "{'mapping.total_fields.limit': 1}").withMapping(two))
                .hasMessageContaining("Limit of total fields [1]");
    }

    @Test
    void aDefinitionHoldsTheWholeIndex() {
        IndexMetadata index = index("houses", "{'number_of_shards': 3, 'analysis.filter.f.stopwords': ['a', 'b']}")
                .withMapping(Mapping.parse(json("{'properties': {'price': {'type': 'long'}}}")))
                .withAliases(Map.of("cheap", new Alias(json("{'term': {'price': 1}}"), "1", "1,2", true, null)));

        IndexMetadata read = IndexMetadata.fromDefinition(index.toDefinition());

        assertThat(read.version()).isEqualTo(index.version());
        assertThat(read.shards()).isEqualTo(index.shards());
        assertThat(read.settings()).isEqualTo(index.settings());
        assertThat(read.mapping()).isEqualTo(index.mapping());
        assertThat(read.aliases()).isEqualTo(index.aliases());
    }

    @Test
    void aWriteBlockStopsOnlyWrites() {
        IndexMetadata index = index("houses", "{'blocks.write': true}");

        index.require(IndexAccess.READ);
        index.require(IndexAccess.DELETE_INDEX);
        assertThatThrownBy(() -> index.require(IndexAccess.WRITE)).hasMessageContaining("FORBIDDEN/8/index write");
    }
}
