package tidemark.topology.machine;

import org.jspecify.annotations.Nullable;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.DocumentState;
import tidemark.core.write.Revision;

/** Where a writer finds documents, and leaves what it makes of them. */
interface DocumentAccess {

    /** The document or its tombstone. */
    @Nullable
    DocumentState get(DocumentKey key);

    /** Whether an earlier document of this id, of which nothing is left, may have had this version too. */
    boolean mayRepeat(DocumentKey key, long version);

    /** The revision of the write that the next {@link #put} will store. */
    Revision next(long version);

    void put(DocumentKey key, DocumentState state);
}
