package tidemark.topology.state;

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
}
