package tidemark.topology.machine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import tidemark.topology.state.RecentEntryCache;
import tidemark.topology.state.Store;

class RecentEntryCacheTest {
    @Property(tries = 5, seed = "20270101")
    void everyGetIsThatOfTheStoreItself(@ForAll long seed) {
        Random random = new Random(seed);
        MemoryStore base = new MemoryStore();
        Store recent = new RecentEntryCache(base);

        for (int step = 0; step < 30_000; step++) {
            // A few keys that stay in their slots, and many that compete for them.
            byte[] key = Ints.toByteArray(random.nextInt(random.nextBoolean() ? 20 : 10_000));
            switch (random.nextInt(4)) {
                case 0 -> recent.put(key, null);
                case 1 -> recent.put(key, new byte[random.nextInt(400)]);
                default -> assertThat(recent.get(key)).isSameAs(base.get(key));
            }
        }
    }

    @Test
    void onlyTheFirstReadOfASmallOrMissingEntryReachesTheStore() {
        MemoryStore base = new MemoryStore();
        base.put(Ints.toByteArray(1), new byte[8]);
        Store recent = new RecentEntryCache(base);

        for (int read = 0; read < 10; read++) {
            assertThat(recent.get(Ints.toByteArray(1))).hasSize(8);
            assertThat(recent.get(Ints.toByteArray(2))).isNull();
        }

        assertThat(base.gets()).isEqualTo(2);
    }

    @Test
    void aWriteCachesASmallEntryButNotALargeOne() {
        MemoryStore base = new MemoryStore();
        Store recent = new RecentEntryCache(base);
        byte[] key = Ints.toByteArray(1);

        recent.put(key, new byte[8]);
        assertThat(recent.get(key)).hasSize(8);
        assertThat(base.gets()).isZero();

        recent.put(key, new byte[1_000]);
        assertThat(recent.get(key)).hasSize(1_000);
        assertThat(recent.get(key)).hasSize(1_000);
        assertThat(base.gets()).isEqualTo(2);
    }
}
