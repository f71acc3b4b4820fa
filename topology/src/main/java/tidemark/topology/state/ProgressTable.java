package tidemark.topology.state;

import java.util.Arrays;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.Key;
import tidemark.core.log.Progress;

/** The stored progress of a partition. In the changelog, each write of it marks the end of a command. */
public record ProgressTable(Stores stores) {
    private static final byte[] KEY = ChangelogFormat.encode(new Key.Marker());

    public Progress read() {
        byte[] stored = stores.documents().get(KEY);
        return stored == null ? Progress.START : ChangelogFormat.decodeProgress(stored);
    }

    public void write(Progress progress) {
        stores.documents().put(KEY, ChangelogFormat.encode(progress));
    }

    /** Nothing reads this from the store. It lets the repair of a hanging transaction tell whose records it holds. */
    public void markInternalStore(Progress progress) {
        stores.internal().put(KEY, ChangelogFormat.encode(progress));
    }

    /** Of either changelog. */
    public static boolean isMarker(byte[] key) {
        return Arrays.equals(key, KEY);
    }
}
