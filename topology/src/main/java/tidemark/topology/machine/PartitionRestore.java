package tidemark.topology.machine;

import java.util.UUID;
import tidemark.core.backup.BackupPage;
import tidemark.core.json.Json;
import tidemark.core.log.Answer;
import tidemark.core.log.CatalogEntries;
import tidemark.core.log.RestoreStep;
import tidemark.topology.state.BackupContents;
import tidemark.topology.state.CatalogTable;
import tidemark.topology.state.InternalKey;
import tidemark.topology.state.RestoreTable;
import tidemark.topology.state.RestoreTable.Restore;
import tidemark.topology.state.RestoreTable.Stage;
import tidemark.topology.state.Store;
import tidemark.topology.state.Stores;
import tidemark.topology.state.TransactionTable;

/**
 * Applies the steps of restoring a backup to one partition. The stage only ever advances, so any step may arrive twice
 * or late, and an interrupted restore can start again from its first step. A step that is refused is answered with
 * "stale".
 */
record PartitionRestore(Stores stores, UUID backup) {
    private static final Answer APPLIED = new Answer.Applied();
    private static final Answer REFUSED = new Answer.Stale();

    Answer take(RestoreStep step) {
        Restore known = new RestoreTable(stores).find().orElse(null);
        if (known == null) {
            return begin(step);
        }
        if (!known.backup().equals(backup)) {
            return REFUSED;
        }
        return switch (step) {
            case RestoreStep.Claim() -> new CatalogTable(stores).read().isRestoring() ? APPLIED : REFUSED;
            case RestoreStep.Open() -> APPLIED;
            case RestoreStep.Load load ->
                known.stage() == Stage.LOADING ? store(BackupPage.decode(load.page())) : APPLIED;
            case RestoreStep.Seal seal -> raise(known, Stage.SEALED);
            case RestoreStep.Resume() -> raise(known, Stage.RESUMED);
            case RestoreStep.End() ->
                known.stage() != Stage.ENDED && new TransactionTable(stores).hasOpen()
                        ? new Answer.Busy()
                        : raise(known, Stage.ENDED);
        };
    }

    /**
     * Begins a restore if the partition is empty. A catalog that was never changed proves that there are no documents.
     */
    private Answer begin(RestoreStep step) {
        CatalogTable catalog = new CatalogTable(stores);
        byte[] keys = InternalKey.KEYS.bytes();
        boolean isEmpty = catalog.version() == 0
                && stores.internal().scan(keys, keys, Store.ScanLimit.FIRST).isEmpty();
        if (!isEmpty || !(step instanceof RestoreStep.Claim || step instanceof RestoreStep.Open)) {
            return REFUSED;
        }
        if (step instanceof RestoreStep.Claim) {
            catalog.put(CatalogEntries.RESTORING, Json.bytes(Json.tree(backup.toString())));
            catalog.setVersion(1);
        }
        new RestoreTable(stores).put(new Restore(backup, Stage.LOADING));
        return APPLIED;
    }

    private Answer store(BackupPage page) {
        for (BackupPage.Entry entry : page.entries()) {
            if (entry.ofDocuments()) {
                stores.documents().put(entry.key(), entry.value());
            } else if (BackupContents.isPortable(entry.key())) {
                stores.internal().put(entry.key(), entry.value());
            }
        }
        return APPLIED;
    }

    private Answer raise(Restore known, Stage stage) {
        if (stage.compareTo(known.stage()) > 0) {
            new RestoreTable(stores).put(new Restore(backup, stage));
        }
        return APPLIED;
    }
}
