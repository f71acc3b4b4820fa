package tidemark.indexer;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.io.IOException;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PendingWritesTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theWritesOfEachIdRunOnceAndInOrder(boolean shared) throws IOException {
        Random random = new Random(3);
        PendingWrites pending = new PendingWrites(IndexingThreadPool.start());
        ListMultimap<String, Integer> added = ArrayListMultimap.create();
        ListMultimap<String, Integer> ran = Multimaps.synchronizedListMultimap(ArrayListMultimap.create());

        for (int number = 0; number < 20_000; number++) {
            String id = "id-" + random.nextInt(100);
            int write = number;
            added.put(id, write);
            pending.add(id, 1, () -> ran.put(id, write));
            if (pending.isFull() || random.nextInt(500) == 0) {
                pending.run(shared);
            }
        }
        pending.run(shared);

        assertThat(ran).isEqualTo(added);
    }
}
