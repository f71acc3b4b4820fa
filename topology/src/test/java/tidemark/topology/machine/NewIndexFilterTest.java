package tidemark.topology.machine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;
import tidemark.core.log.DocumentKey;
import tidemark.topology.state.NewIndexFilter;
import tidemark.topology.state.Store;

class NewIndexFilterTest {
    private static final int CAPACITY = 60;
    private static final UUID INDEX = new UUID(0, 1);

    @Property(tries = 50, seed = "20270101")
    void everyGetIsThatOfTheStoreItselfThroughRestartsAndOverflows(@ForAll long seed) {
        Random random = new Random(seed);
        MemoryStore base = new MemoryStore();
        Store filtered = new NewIndexFilter(base, CAPACITY);

        for (int step = 0; step < 3_000; step++) {
            UUID index = new UUID(0, step / 200 + random.nextInt(2));
            byte[] document =
                    ChangelogFormat.encode(new DocumentKey(index, random.nextInt(2), "id" + random.nextInt(30)));
            int draw = random.nextInt(500);
            if (draw == 0) {
                filtered = new NewIndexFilter(base, CAPACITY);
            } else if (draw == 1) {
                filtered.put(ChangelogFormat.encode(new ChangelogKey.Retired(index)), new byte[1]);
            } else if (draw < 100) {
                filtered.put(ChangelogFormat.encode(new ChangelogKey.DefinitionKey(index, step)), new byte[1]);
            } else if (draw < 250) {
                filtered.put(document, random.nextInt(5) == 0 ? null : new byte[1]);
            } else {
                assertThat(filtered.get(document)).isSameAs(base.get(document));
            }
        }
    }

    @Test
    void mostLookupsOfMissingIdsInANewIndexNeverReachTheStore() {
        MemoryStore base = new MemoryStore();
        Store filtered = new NewIndexFilter(base, 2_000);
        define(filtered);

        load(filtered, 0, 1_000);

        assertThat(base.gets()).as("false positives").isLessThan(50);
    }

    @Test
    void everyLookupReachesTheStoreIfTheIndexIsOlderThanTheFilter() {
        MemoryStore base = new MemoryStore();
        define(base);
        Store filtered = new NewIndexFilter(base, 2_000);
        define(filtered);

        load(filtered, 0, 100);

        assertThat(base.gets()).isEqualTo(100);
    }

    @Test
    void everyLookupReachesTheStoreOnceTheFilterIsFull() {
        MemoryStore base = new MemoryStore();
        Store filtered = new NewIndexFilter(base, CAPACITY);
        define(filtered);
        load(filtered, 0, 2 * CAPACITY);
        int before = base.gets();

        load(filtered, 1_000, 1_100);

        assertThat(base.gets() - before).isEqualTo(100);
    }

    private static void define(Store store) {
        store.put(ChangelogFormat.encode(new ChangelogKey.DefinitionKey(INDEX, 1)), new byte[1]);
    }

    /** Looks up each id and then writes it, as a bulk load does. */
    private static void load(Store store, int fromId, int toId) {
        for (int id = fromId; id < toId; id++) {
            byte[] key = ChangelogFormat.encode(new DocumentKey(INDEX, 0, "id" + id));
            assertThat(store.get(key)).isNull();
            store.put(key, new byte[1]);
        }
    }
}
