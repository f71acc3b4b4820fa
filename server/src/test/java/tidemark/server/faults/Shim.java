package tidemark.server.faults;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The suite's side of {@code faults.c}, the library that records a process's syncs and shifts its wall clock. */
final class Shim {
    private static final Path SOURCE = Path.of("src", "test", "c", "faults.c");
    private static final String SYNCED_LENGTH = "synced";

    private final Path library;

    Shim(Path folder) throws IOException, InterruptedException {
        library = folder.resolve("faults.so");
        Process compiler = new ProcessBuilder(
                        "cc", "-O2", "-shared", "-fPIC", "-o", library.toString(), SOURCE.toString(), "-ldl")
                .redirectErrorStream(true)
                .start();
        String output = new String(compiler.getInputStream().readAllBytes(), UTF_8);
        assertThat(compiler.waitFor()).as("compiling %s: %s", SOURCE, output).isZero();
    }

    /** The process takes the offset of its clock from the given file, which {@link #setClockOffset} must have made. */
    Map<String, String> environment(Path clockFile) {
        return Map.of("LD_PRELOAD", library.toString(), "FAULTS_CLOCK_FILE", clockFile.toString());
    }

    /** Takes effect at once. The file is overwritten in place, since a running process has it mapped. */
    static void setClockOffset(Path clockFile, Duration offset) throws IOException {
        try (FileChannel file = FileChannel.open(clockFile, CREATE, WRITE)) {
            file.write(ByteBuffer.allocate(Long.BYTES)
                    .order(ByteOrder.nativeOrder())
                    .putLong(0, offset.toSeconds()));
        }
    }

    /**
     * Does to the files of a dead process what a power cut may do. Each loses all, part or none of what was written after
     * its last sync, with no regard for the ends of records. Returns the number of bytes lost.
     */
    static long cutUnsyncedTails(Path folder, Predicate<Path> atRisk, Random random) throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(folder)) {
            files = all.filter(Files::isRegularFile).filter(atRisk).sorted().toList();
        }
        long lost = 0;
        for (Path file : files) {
            long length = Files.size(file);
            long unsynced = Math.max(0, length - syncedLength(file));
            long cut = switch (random.nextInt(4)) {
                case 0 -> 0;
                case 1 -> (long) (unsynced * random.nextDouble());
                default -> unsynced;
            };
            try (FileChannel channel = FileChannel.open(file, WRITE)) {
                channel.truncate(length - cut);
            }
            // Whatever survives a power cut counts as synced from then on.
            Files.setAttribute(
                    file, "user:" + SYNCED_LENGTH, Long.toString(length - cut).getBytes(US_ASCII));
            lost += cut;
        }
        return lost;
    }

    private static long syncedLength(Path file) throws IOException {
        return Files.readAttributes(file, "user:*").get(SYNCED_LENGTH) instanceof byte[] digits
                ? Long.parseLong(new String(digits, US_ASCII))
                : 0;
    }
}
