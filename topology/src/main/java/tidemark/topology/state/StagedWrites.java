package tidemark.topology.state;

import java.util.List;
import java.util.stream.Stream;

/** The writes of one command to both stores. Nothing reaches the real stores before {@link #apply}. */
public final class StagedWrites {
    private final StagedStore documents;
    private final StagedStore internal;

    public StagedWrites(Stores base) {
        documents = new StagedStore(base.documents());
        internal = new StagedStore(base.internal());
    }

    /** Returns the stores as the command sees them, so that its lookups include its own writes. */
    public Stores stores() {
        return new Stores(documents, internal);
    }

    public boolean touchesDocuments() {
        return !documents.isEmpty();
    }

    /** Returns the writes to the documents store, in the order that the changelog will have them. */
    public List<Store.Write> documentWrites() {
        return documents.writes();
    }

    public List<Store.Write> internalWrites() {
        return internal.writes();
    }

    public boolean touchesInternal() {
        return !internal.isEmpty();
    }

    /** Returns the size in bytes of the largest changelog record that these writes would produce. */
    public long largestRecord() {
        return Stream.concat(documents.writes().stream(), internal.writes().stream())
                .mapToLong(write -> write.key().length + (write.value() == null ? 0L : write.value().length))
                .max()
                .orElse(0);
    }

    public boolean isEmpty() {
        return documents.isEmpty() && internal.isEmpty();
    }

    public void apply() {
        internal.apply();
        documents.apply();
    }
}
