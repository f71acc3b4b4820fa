package tidemark.topology.state;

import java.util.Arrays;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;
import tidemark.core.log.PartitionProgress;

/** The stored progress of a partition. In the changelog, each write of it marks the end of a command. */
public record ProgressTable(Stores stores) {
    private static final byte[] KEY = ChangelogFormat.encode(new ChangelogKey.Marker());

    public PartitionProgress read() {
        byte[] stored = stores.documents().get(KEY);
        return stored == null ? PartitionProgress.START : ChangelogFormat.decodeProgress(stored);
    }

    /** Call this after {@link #markInternalStore}. */
    public void write(PartitionProgress progress) {
        stores.documents().put(KEY, ChangelogFormat.encode(progress, internalPosition()));
    }

    /** For each command that changes the internal store. */
    public void markInternalStore(PartitionProgress progress) {
        stores.internal().put(KEY, ChangelogFormat.encode(progress));
    }

    /** The last command that changed the internal store, or -1. */
    public long internalPosition() {
        byte[] stored = stores.internal().get(KEY);
        return (stored == null ? PartitionProgress.START : ChangelogFormat.decodeProgress(stored)).position();
    }

    /** Whether both stores end at the same command. They do unless one of their changelogs has lost its tail. */
    public boolean storesAgree() {
        byte[] stored = stores.documents().get(KEY);
        long internal = internalPosition();
        return internal <= read().position()
                && (stored == null
                        || ChangelogFormat.decodeInternalPosition(stored).orElse(internal) == internal);
    }

    /** Of either changelog. */
    public static boolean isMarker(byte[] key) {
        return Arrays.equals(key, KEY);
    }
}
