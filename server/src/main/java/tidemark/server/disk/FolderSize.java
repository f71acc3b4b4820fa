package tidemark.server.disk;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;

/** Adds up the lengths of the files under a folder that is in use. */
public final class FolderSize {
    private FolderSize() {}

    public static long of(Path folder) {
        return sizeOf(folder.toFile());
    }

    /** Counts a file that is deleted during the walk as empty, where {@code Files.walk} would throw. */
    private static long sizeOf(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Arrays.stream(children).mapToLong(FolderSize::sizeOf).sum();
    }
}
