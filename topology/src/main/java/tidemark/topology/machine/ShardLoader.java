package tidemark.topology.machine;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexStage;
import tidemark.core.error.ErrorType;
import tidemark.core.log.Answer;
import tidemark.core.log.ChangeStamp;
import tidemark.core.log.Command;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.DocumentState;
import tidemark.core.log.PartitionProgress;
import tidemark.core.log.ShardEntry;
import tidemark.core.write.Revision;
import tidemark.topology.state.ChangeStamper;
import tidemark.topology.state.DeletedVersions;
import tidemark.topology.state.DocumentTable;
import tidemark.topology.state.IndexTable;
import tidemark.topology.state.Stores;

/**
 * Applies one {@link Command.Load}: it puts documents into a shard of a staged index, with the revisions that they had
 * elsewhere. The shard's next revisions come after all that it has been given, so that no condition matches twice.
 */
final class ShardLoader {
    private final Command.Load load;
    private final PartitionProgress now;
    private final ChangeStamper stamper;
    private final IndexTable indices;
    private final DocumentTable documents;
    private final DeletedVersions deleted;
    private long nextSeqNo;
    private long primaryTerm;

    ShardLoader(Command.Load load, Stores stores, PartitionProgress now, ChangeStamper stamper) {
        this.stamper = stamper;
        this.load = load;
        this.now = now;
        this.indices = new IndexTable(stores);
        this.documents = new DocumentTable(stores);
        this.deleted = new DeletedVersions(stores, load.index(), load.shard());
    }

    /** Answers "stale" unless the index is staged here, so that a late command cannot undo a client's write. */
    Answer run(IndexMetadataCache definitions) {
        IndexTable.Known known = indices.find(load.index()).orElse(null);
        IndexMetadata index = known == null ? null : definitions.get(load.index(), known.definitionVersion(), indices);
        if (known == null || index == null || !(index.stage() instanceof IndexStage.Staged)) {
            return new Answer.Stale();
        }
        List<ShardEntry> entries = new ArrayList<>();
        for (ShardEntry entry : load.entries()) {
            if (entry instanceof ShardEntry.Document(String id, DocumentState state, ChangeStamp stamp)
                    && isOfAnotherSource(index, id)) {
                if (state instanceof DocumentState.Live) {
                    // The reason is logged and shown to callers that may not read documents, so the id is only a
                    // detail.
                    return new Answer.Aborted(ErrorType.ILLEGAL_ARGUMENT
                            .failure(
                                    "two documents have the same id under different routing values, and would share a shard")
                            .with("id", id));
                }
            } else {
                entries.add(entry);
            }
        }
        entries.forEach(this::apply);
        deleted.save();
        if (nextSeqNo > indices.nextSeqNo(load.index(), load.shard())) {
            indices.setNextSeqNo(load.index(), load.shard(), nextSeqNo);
        }
        long firstTerm = now.term() - primaryTerm + 1;
        if (firstTerm < known.firstTerm()) {
            indices.setKnown(load.index(), new IndexTable.Known(known.definitionVersion(), firstTerm));
        }
        return new Answer.Applied();
    }

    /** Returns whether a shrink has already put a document with this id here, from another shard. */
    private boolean isOfAnotherSource(IndexMetadata index, String id) {
        return load.sourceShards() > index.shards().size()
                && documents
                        .live(keyOf(id))
                        .filter(stored ->
                                index.shardAmong(load.sourceShards(), id, stored.routing()) != load.sourceShard())
                        .isPresent();
    }

    private void apply(ShardEntry entry) {
        switch (entry) {
            case ShardEntry.Document(String id, DocumentState state, ChangeStamp stamp) -> {
                raise(state.revision().seqNo() + 1, state.revision().primaryTerm());
                Optional<Revision> stored = documents.stored(keyOf(id)).map(DocumentState::revision);
                if (stored.equals(Optional.of(state.revision()))) {
                    return;
                }
                if (!(state instanceof DocumentState.Tombstone gone)) {
                    documents.put(keyOf(id), state, stamper.nextCopy(stamp));
                } else if (stored.isPresent()) {
                    // The queue of tombstones takes none that expires in the past.
                    documents.put(
                            keyOf(id),
                            new DocumentState.Tombstone(gone.revision(), Math.max(gone.expiresAt(), now.clock())),
                            stamper.nextCopy(stamp));
                } else if (gone.expiresAt() > now.clock() || DocumentTable.followsADocument(gone)) {
                    deleted.inherit(
                            new ShardEntry.DeletedVersion(
                                    ShardEntry.DeletedVersion.hashOf(id),
                                    gone.revision().version(),
                                    gone.expiresAt()),
                            now.clock());
                }
            }
            case ShardEntry.Absent(String id) -> documents.remove(keyOf(id));
            case ShardEntry.DeletedVersion version -> deleted.inherit(version, now.clock());
            case ShardEntry.Counters counters -> {
                raise(counters.nextSeqNo(), counters.primaryTerm());
                deleted.forget(counters.highestForgotten());
            }
        }
    }

    private void raise(long seqNo, long term) {
        nextSeqNo = Math.max(nextSeqNo, seqNo);
        primaryTerm = Math.max(primaryTerm, term);
    }

    private DocumentKey keyOf(String id) {
        return new DocumentKey(load.index(), load.shard(), id);
    }
}
