package tidemark.topology.streams;

import tidemark.core.keys.KeyBatch;
import tidemark.core.log.Command;
import tidemark.core.log.Step;

/** Which commands a full disk turns away. */
final class DiskUse {
    private DiskUse() {}

    /** The others are needed on a full disk too: to read, to end transactions and attempts, and to delete indices. */
    static boolean mayAddData(Command command) {
        return switch (command) {
            case Command.Write write -> true;
            case Command.Release release -> true;
            case Command.Recorded recorded -> true;
            case Command.Restore restore -> true;
            // It may begin a remap, which builds a second copy of the index.
            case Command.Define define -> true;
            case Command.Keys keys -> !keys.batches().stream().allMatch(KeyBatch::onlyReads);
            case Command.Transact transact -> transact.steps().stream().anyMatch(Step::mayWrite);
            case Command.Prepare prepare -> prepare.steps().stream().anyMatch(Step::mayWrite);
            case Command.Conclude conclude ->
                mayAddData(conclude.commit()) || !conclude.finale().keys().onlyReads();
            case Command.Retry retry -> mayAddData(retry.command());
            case Command.Finish finish -> false;
            case Command.Forget forget -> false;
            case Command.Claim claim -> false;
            case Command.Recall recall -> false;
            case Command.Settle settle -> false;
            case Command.Retire retire -> false;
            case Command.ChangeCatalog change -> false;
            case Command.Takeover takeover -> false;
            case Command.Tick() -> false;
            case Command.Barrier() -> false;
            case Command.Publish() -> false;
        };
    }
}
