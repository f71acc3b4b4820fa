package tidemark.core.log;

import com.google.common.collect.ImmutableSortedMap;

/** The catalog as the log knows it: named JSON values, and a version that counts the changes from 0. */
public record CatalogEntries(long version, ImmutableSortedMap<String, byte[]> entries) {

    /** The partition of the log that holds the catalog. */
    public static final int PARTITION = 0;

    /** Present from the start of a restore to its end. It names the backup. */
    public static final String RESTORING = "restoring";

    public boolean isRestoring() {
        return entries.containsKey(RESTORING);
    }
}
