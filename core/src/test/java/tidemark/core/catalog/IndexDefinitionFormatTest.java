package tidemark.core.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tidemark.core.log.CatalogEntries;
import tidemark.core.shard.ShardId;

/** Pins the JSON in which an index is stored. */
class IndexDefinitionFormatTest {
    /** This is from a backup that the released build wrote. */
    private static final String FORMAT_1 = """
            {"format":1,"name":"logs-1","uuid":"65e9a5aa-a545-48f1-84ca-948c629bfab4","version":2,"generation":0,\
            "first_partition":1,"partition_count":3,"settings":{"index.creation_date":"1577836806333",\
            "index.number_of_replicas":"0","index.number_of_shards":"2","index.provided_name":"logs-1",\
            "index.uuid":"65e9a5aa-a545-48f1-84ca-948c629bfab4","index.version.created":"9009000"},\
            "mappings":{"properties":{"level":{"type":"keyword"}}},"aliases":{"logs":{}}}""";

    /** This is the same index after its alias was removed. */
    private static final String FORMAT_2 = """
            {"format":2,"name":"logs-1","uuid":"65e9a5aa-a545-48f1-84ca-948c629bfab4","version":3,"generation":0,\
            "partitions":[1,2],"settings":{"index.creation_date":"1577836806333",\
            "index.number_of_replicas":"0","index.number_of_shards":"2","index.provided_name":"logs-1",\
            "index.uuid":"65e9a5aa-a545-48f1-84ca-948c629bfab4","index.version.created":"9009000"},\
            "mappings":{"properties":{"level":{"type":"keyword"}}},"aliases":{}}""";

    @Test
    void theShardsOfFormat1LieOnConsecutivePartitionsAndWrapAround() {
        String fiveShards = FORMAT_1.replace("number_of_shards\":\"2", "number_of_shards\":\"5");

        assertThat(read(FORMAT_1).shards()).extracting(ShardId::partition).containsExactly(1, 2);
        assertThat(read(fiveShards).shards()).extracting(ShardId::partition).containsExactly(1, 2, 0, 1, 2);
    }

    @Test
    void anUnchangedIndexKeepsItsFormat1Bytes() {
        CatalogEntries stored = new CatalogEntries(7, ImmutableSortedMap.of("index/logs-1", FORMAT_1.getBytes(UTF_8)));

        Catalog catalog = Catalog.from(stored, Catalog.EMPTY);

        assertThat(catalog.entries().get("index/logs-1")).asString(UTF_8).isEqualTo(FORMAT_1);
        assertThat(catalog.index("logs-1").orElseThrow().toDefinition().json())
                .asString(UTF_8)
                .isEqualTo(FORMAT_1);
    }

    @Test
    void theNextChangeStoresTheSameShardsInFormat2() {
        assertThat(read(FORMAT_1).withAliases(Map.of()).stored())
                .asString(UTF_8)
                .isEqualTo(FORMAT_2);
        assertThat(read(FORMAT_2).shards()).isEqualTo(read(FORMAT_1).shards());
    }

    @Test
    void theShardsOfFormat2MayLieOnAnyPartitions() {
        assertThat(read(FORMAT_2.replace("[1,2]", "[7,0]")).shards())
                .extracting(ShardId::partition)
                .containsExactly(7, 0);
    }

    @Test
    void aLaterFormatOrAWrongNumberOfPartitionsIsRefused() {
        assertThatThrownBy(() -> read(FORMAT_2.replace("\"format\":2", "\"format\":3")))
                .hasMessageContaining("format 3");
        assertThatThrownBy(() -> read(FORMAT_2.replace("[1,2]", "[1,2,0]")))
                .hasMessageContaining("2 shards is stored with 3 partitions");
    }

    private static IndexMetadata read(String stored) {
        return IndexMetadata.read(stored.getBytes(UTF_8));
    }
}
