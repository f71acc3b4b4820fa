package tidemark.search.shard;

import java.util.List;

/** How a node tells another that it still needs the snapshots it has pinned there. */
public interface ReaderLeases {

    /** Passes over those that are gone. */
    void renew(List<Long> snapshots);
}
