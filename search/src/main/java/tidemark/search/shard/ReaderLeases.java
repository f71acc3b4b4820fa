package tidemark.search.shard;

import java.util.List;

/** Lets a node renew the leases on the snapshots that it has pinned on another node. */
public interface ReaderLeases {

    /** Renews these snapshots, and ignores any that no longer exist. */
    void renew(List<Long> snapshots);
}
