package tidemark.cluster.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tidemark.core.catalog.Catalog;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.concurrent.SystemEnvironment;
import tidemark.core.json.Json;
import tidemark.core.shard.ShardId;

class IndexCreationTest {
    private Catalog catalog = Catalog.EMPTY;

    @Test
    void theFirstIndexTakesThePartitionsInOrder() {
        assertThat(create("homes", 6, 4).shards())
                .extracting(ShardId::partition)
                .containsExactly(0, 1, 2, 3, 0, 1);
    }

    @Test
    void aNewIndexTakesThePartitionsThatDeletedOnesLeftEmpty() {
        List<IndexMetadata> four = List.of(create("a", 1, 4), create("b", 1, 4), create("c", 1, 4), create("d", 1, 4));
        delete(four.get(0));
        delete(four.get(2));

        assertThat(create("homes", 2, 4).partitions()).containsExactly(0, 2);
    }

    @Test
    void howeverIndicesComeAndGoEachShardTakesTheLeastLoadedPartitionThatKeepsItsIndexSpread() {
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            int partitions = 1 + random.nextInt(8);
            catalog = Catalog.EMPTY;
            for (int step = 0; step < 25; step++) {
                List<IndexMetadata> existing = List.copyOf(catalog.indices());
                if (!existing.isEmpty() && random.nextInt(3) == 0) {
                    delete(existing.get(random.nextInt(existing.size())));
                    continue;
                }
                int shards = 1 + random.nextInt(2 * partitions + 1);
                IndexMetadata created = create("index-" + step, shards, partitions);

                assertThat(IndexMetadata.fromDefinition(created.toDefinition()).shards())
                        .as("seed %d, step %d", seed, step)
                        .extracting(ShardId::partition)
                        .containsExactly(placedOneByOne(existing, shards, partitions));
            }
        }
    }

    /** Gives each shard the partition with the fewest shards of its own index, and then of all indices. */
    private static Integer[] placedOneByOne(List<IndexMetadata> existing, int shards, int partitions) {
        int[] all = new int[partitions];
        int[] own = new int[partitions];
        IndexMetadata.shardsOf(existing).forEach(shard -> all[shard.partition()]++);
        Integer[] placed = new Integer[shards];
        for (int shard = 0; shard < shards; shard++) {
            int fewestOwn = Arrays.stream(own).min().orElseThrow();
            int best = -1;
            for (int partition = 0; partition < partitions; partition++) {
                if (own[partition] == fewestOwn && (best < 0 || all[partition] < all[best])) {
                    best = partition;
                }
            }
            own[best]++;
            all[best]++;
            placed[shard] = best;
        }
        return placed;
    }

    private IndexMetadata create(String name, int shards, int partitions) {
        ObjectNode body = Json.object();
        body.putObject("settings").put("number_of_shards", shards);
        catalog = new IndexCreation(partitions, new SystemEnvironment()).create(catalog, name, body);
        return catalog.index(name).orElseThrow();
    }

    private void delete(IndexMetadata index) {
        catalog = catalog.changed(List.of(), List.of(index));
    }
}
