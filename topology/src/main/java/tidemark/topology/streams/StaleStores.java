package tidemark.topology.streams;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.History;
import tidemark.core.log.Topics;

/**
 * Streams resumes a store from wherever it stopped, even if compaction has since dropped the record of a removal. Such a
 * store would bring back deleted indices, locks and keys, so it is discarded, and Streams restores it whole.
 */
public final class StaleStores {
    private static final Logger LOG = LoggerFactory.getLogger(StaleStores.class);

    private StaleStores() {}

    /** Call this before Streams starts. */
    public static void discard(Path stateFolder, Topics topics, History history) throws IOException {
        Path tasks = stateFolder.resolve(topics.prefix());
        if (Files.notExists(tasks)) {
            return;
        }
        // A seventh short, for a store that was behind when it stopped, and for the time that it takes to catch up.
        Instant limit = Instant.now().minus(history.length().dividedBy(7).multipliedBy(6));
        for (Path task : MoreFiles.listFiles(tasks)) {
            if (Files.isDirectory(task) && !changedSince(limit, task)) {
                LOG.warn("Rebuilding {} from the changelogs, since it was last used before {}", task, limit);
                // Moved first, so that what a crash leaves of it cannot pass for a whole store.
                Path bin = Files.createTempDirectory(stateFolder, "stale");
                Files.move(task, bin.resolve("task"));
                MoreFiles.deleteRecursively(bin, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        }
    }

    /** Streams' own check of age looks at the top folder alone, which a store in use never touches. */
    private static boolean changedSince(Instant limit, Path folder) throws IOException {
        try (Stream<Path> newer = Files.find(
                folder,
                Integer.MAX_VALUE,
                (file, about) -> about.lastModifiedTime().toInstant().isAfter(limit))) {
            return newer.findAny().isPresent();
        }
    }
}
