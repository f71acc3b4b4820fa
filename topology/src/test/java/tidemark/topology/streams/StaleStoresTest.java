package tidemark.topology.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.log.History;
import tidemark.core.log.Topics;

class StaleStoresTest {
    private static final Topics TOPICS = new Topics("houses");

    @Test
    void onlyAStoreThatMayHaveMissedARemovalIsDiscarded(@TempDir Path state) throws IOException {
        FileTime longAgo = FileTime.from(Instant.now().minus(History.DEFAULT.length()));
        Path unused = Files.createDirectories(state.resolve("houses/0_0"));
        Path used = Files.createDirectories(state.resolve("houses/0_1"));
        Files.setLastModifiedTime(Files.createFile(unused.resolve("1.sst")), longAgo);
        Path recent = Files.createFile(used.resolve("1.sst"));
        Files.setLastModifiedTime(unused, longAgo);
        Files.setLastModifiedTime(used, longAgo);

        StaleStores.discard(state, TOPICS, History.DEFAULT);

        assertThat(unused).doesNotExist();
        assertThat(recent).exists();
    }
}
