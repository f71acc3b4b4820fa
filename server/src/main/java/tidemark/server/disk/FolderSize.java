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

    /** Unlike {@code Files.walk}, this takes a file that is deleted meanwhile as empty. */
    private static long sizeOf(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Arrays.stream(children).mapToLong(FolderSize::sizeOf).sum();
    }
}
