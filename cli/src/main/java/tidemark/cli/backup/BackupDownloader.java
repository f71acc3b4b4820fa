package tidemark.cli.backup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import tidemark.cli.client.ClientException;
import tidemark.cli.client.NodeClient;
import tidemark.cli.client.NodeRequest;
import tidemark.cli.client.ProgressMeter;
import tidemark.cli.client.Terminal;
import tidemark.core.backup.BackupManifest;
import tidemark.core.backup.BackupPage;

/**
 * Downloads a backup to a file that only its owner can read. The file gets its name only once it is complete and on
 * disk.
 */
public record BackupDownloader(NodeClient node, Terminal terminal) {
    public void writeTo(Path file) throws IOException {
        if (Files.exists(file)) {
            throw new ClientException(file + " exists already, and a backup replaces nothing");
        }
        Path folder = requireNonNull(file.toAbsolutePath().getParent()).toRealPath();
        Path partial = Files.createTempFile(folder, file.getFileName() + ".", ".partial");
        partial.toFile().deleteOnExit();
        try {
            BackupManifest manifest = BackupManifest.decode(
                    node.send(NodeRequest.of("POST", "/_backup")).require().body());
            try {
                write(manifest, partial);
            } finally {
                node.cleanUp(NodeRequest.of("DELETE", "/_backup/" + manifest.id()));
            }
            sync(partial);
            Files.move(partial, file);
            sync(folder);
            terminal.say(String.format(
                    Locale.ROOT, "Wrote %s (%,d bytes): %s.", file, Files.size(file), describe(manifest)));
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    static String describe(BackupManifest manifest) {
        return "backup " + manifest.id() + " of " + manifest.partitions() + " partitions as of "
                + Instant.ofEpochMilli(manifest.time());
    }

    /** Downloads one page from each partition in turn, so that no partition's snapshot is left idle. */
    private void write(BackupManifest manifest, Path file) throws IOException {
        Set<Integer> unfinished =
                new TreeSet<>(IntStream.range(0, manifest.partitions()).boxed().toList());
        try (BackupArchive.Writer archive = new BackupArchive.Writer(Files.newOutputStream(file), manifest);
                ProgressMeter meter = terminal.meter("Backing up", -1, ProgressMeter.Unit.BYTES)) {
            for (long number = 0; !unfinished.isEmpty(); number++) {
                for (Integer partition : List.copyOf(unfinished)) {
                    byte[] page = node.send(
                                    NodeRequest.of("GET", "/_backup/" + manifest.id() + "/" + partition + "/" + number))
                            .require()
                            .body();
                    archive.add(partition, page);
                    meter.add(page.length);
                    if (BackupPage.decode(page).isLast()) {
                        unfinished.remove(partition);
                    }
                }
            }
            archive.finish();
        }
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
