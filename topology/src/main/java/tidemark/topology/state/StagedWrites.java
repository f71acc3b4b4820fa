package tidemark.topology.state;

import java.util.List;
import java.util.stream.Stream;

/** What one command will write. Nothing reaches the real stores before {@link #apply}. */
public final class StagedWrites {
    private final StagedStore documents;
    private final StagedStore internal;

    public StagedWrites(Stores base) {
        documents = new StagedStore(base.documents());
        internal = new StagedStore(base.internal());
    }

    /** The stores as the command sees them: reads include its own writes. */
    public Stores stores() {
        return new Stores(documents, internal);
    }

    public boolean touchesDocuments() {
        return !documents.isEmpty();
    }

    /** In order, as the changelog will have them. */
    public List<Store.Write> documentWrites() {
        return documents.writes();
    }

    public List<Store.Write> internalWrites() {
        return internal.writes();
    }

    public boolean touchesInternal() {
        return !internal.isEmpty();
    }

    /** The bytes of the largest key and value that a changelog would have to take. */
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
