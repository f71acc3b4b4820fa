package tidemark.topology.machine;

import org.jspecify.annotations.Nullable;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.DocumentState;
import tidemark.core.write.Revision;

/** Reads and writes documents for a {@link ShardWriter}, either in the stores or in a {@link TransactionDraft}. */
interface DocumentAccess {

    /** Returns the document or its tombstone, or null if there is neither. */
    @Nullable
    DocumentState get(DocumentKey key);

    /** Returns whether an earlier, deleted document with this id may have had this version too. */
    boolean mayRepeat(DocumentKey key, long version);

    /** Returns the revision of the write that the next {@link #put} will store. */
    Revision next(long version);

    void put(DocumentKey key, DocumentState state);
}
