package tidemark.topology.machine;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import tidemark.core.error.ErrorType;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Operation;
import tidemark.core.log.Progress;
import tidemark.core.write.Outcome;
import tidemark.core.write.Verdict;
import tidemark.topology.state.DocumentTable;
import tidemark.topology.state.IndexTable;
import tidemark.topology.state.Stores;

/** Runs the operations of one write command in order, each on its shard. */
final class DocumentWrites {
    private record Shard(UUID index, int number) {}

    private final IndexTable indices;
    private final Definitions definitions;
    private final long term;
    private final ShardWriter.Context context;
    private final Map<Shard, Optional<ShardWriter>> shards = new LinkedHashMap<>();

    DocumentWrites(Stores stores, Progress now, Definitions definitions, Updates updates) {
        this.indices = new IndexTable(stores);
        this.definitions = definitions;
        this.term = now.term();
        this.context = new ShardWriter.Context(new DocumentTable(stores), updates, new WorkBudget(), now.clock());
    }

    List<Verdict> decide(List<Operation> operations) {
        List<Verdict> verdicts = new ArrayList<>(operations.size());
        Set<DocumentKey> awaitingRetry = new HashSet<>();
        for (Operation operation : operations) {
            boolean mustWait = context.budget().isSpent() || awaitingRetry.contains(operation.key());
            Verdict verdict = mustWait ? new Verdict.Deferred() : decide(operation);
            if (!(verdict instanceof Outcome)) {
                awaitingRetry.add(operation.key());
            }
            verdicts.add(verdict);
        }
        shards.forEach((shard, used) ->
                used.ifPresent(writer -> indices.setNextSeqNo(shard.index(), shard.number(), writer.nextSeqNo())));
        return verdicts;
    }

    private Verdict decide(Operation operation) {
        DocumentKey key = operation.key();
        Optional<ShardWriter> writer = shards.computeIfAbsent(new Shard(key.index(), key.shard()), this::open);
        if (writer.isPresent()) {
            return writer.get().decide(operation);
        }
        return indices.isRetired(key.index())
                ? new Outcome.Failed(ErrorType.INDEX_NOT_FOUND.failure("the index was deleted during the write"))
                : new Verdict.NeedsDefinition();
    }

    private Optional<ShardWriter> open(Shard shard) {
        return indices.find(shard.index())
                .map(known -> new ShardWriter(
                        definitions.get(shard.index(), known.definitionVersion(), indices),
                        term - known.firstTerm() + 1,
                        indices.nextSeqNo(shard.index(), shard.number()),
                        context));
    }
}
