package tidemark.indexer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.History;
import tidemark.core.log.Key;
import tidemark.core.log.Progress;
import tidemark.search.field.IndexSchemas;

class PartitionIndexTest {
    private static final long DAY = Duration.ofDays(1).toMillis();

    @TempDir
    Path folder;

    private final long now = System.currentTimeMillis();

    @Test
    void whetherItCanResumeGoesByHowFarItHadReadAndNotByWhenItStopped() throws IOException {
        try (PartitionIndex lagging = open(new LogEnd(100, now - 30 * DAY))) {
            lagging.apply(
                    41, ChangelogFormat.encode(new Key.Marker()), ChangelogFormat.encode(new Progress(7, 0, 1, 1)));
            lagging.holdsAllUpTo(now - 6 * DAY);
        }

        assertThat(resumeOffset(new LogEnd(100, now))).isEqualTo(42);
        assertThat(resumeOffset(new LogEnd(43, now + 30 * DAY)))
                .as("with nothing missed")
                .isEqualTo(42);
        assertThat(resumeOffset(new LogEnd(100, now + 2 * DAY))).isZero();
    }

    private long resumeOffset(LogEnd end) throws IOException {
        try (PartitionIndex index = open(end)) {
            return index.resumeOffset();
        }
    }

    private PartitionIndex open(LogEnd end) throws IOException {
        return PartitionIndex.open(folder.resolve("0"), new IndexSchemas(), History.DEFAULT, end, Helpers.start());
    }
}
