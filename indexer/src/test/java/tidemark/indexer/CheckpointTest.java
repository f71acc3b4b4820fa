package tidemark.indexer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.log.IndexDefinition;

class CheckpointTest {
    @Test
    void itIsReadBackAsItWasWritten(@TempDir Path folder) throws IOException {
        Checkpoint written = new Checkpoint(
                42,
                7,
                List.of(
                        new Checkpoint.Index(new IndexDefinition(new UUID(1, 2), 3, new byte[] {4}), List.of(0, 4)),
                        new Checkpoint.Index(new IndexDefinition(new UUID(5, 6), 1, new byte[] {8, 9}), List.of())));

        written.write(folder);

        assertThat(Checkpoint.read(folder)).usingRecursiveComparison().isEqualTo(written);
    }
}
