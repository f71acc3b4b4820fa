package tidemark.cluster.search;

import tidemark.core.catalog.IndexMetadata;

/** Says whether a search must see every acknowledged write, and every transaction whole. */
public enum Consistency {
    /** Strong, except on an index that has set its {@code refresh_interval}. */
    BY_INDEX,
    STRONG,
    /** The search sees each shard as of its last refresh. */
    EVENTUAL;

    boolean isStrongOn(IndexMetadata index) {
        return this == BY_INDEX ? index.settings().hasConsistentSearches() : this == STRONG;
    }
}
