package tidemark.core.log;

import tidemark.core.write.Revision;
import tidemark.core.write.StoredDocument;

/** What the documents store holds under a {@link DocumentKey}. */
public sealed interface DocumentState {
    Revision revision();

    record Live(StoredDocument document) implements DocumentState {
        @Override
        public Revision revision() {
            return document.revision();
        }
    }

    /** Remembers a deleted document's version until the partition's clock reaches {@code expiresAt}. */
    record Tombstone(Revision revision, long expiresAt) implements DocumentState {
        public static final long NEVER = Long.MAX_VALUE;

        private static final long EXPIRED = Long.MIN_VALUE;

        /** Returns a placeholder for an expired tombstone, of which only the version is known. It is never stored. */
        public static Tombstone expired(long version) {
            return new Tombstone(new Revision(version, -1, 0), EXPIRED);
        }

        public boolean isExpired() {
            return expiresAt == EXPIRED;
        }
    }
}
