package tidemark.topology.machine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.json.Source;
import tidemark.core.log.Answer;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.DocumentState;
import tidemark.core.log.Operation;
import tidemark.core.log.Stamp;
import tidemark.core.log.Step;
import tidemark.core.log.StepResult;
import tidemark.core.write.Outcome;
import tidemark.core.write.Revision;
import tidemark.core.write.StoredDocument;
import tidemark.core.write.Verdict;
import tidemark.topology.state.Intent;

/** Runs a transaction's steps on one partition, and keeps their writes to itself. */
final class Draft implements Ledger {
    private static final Source NO_SOURCE = Source.of("{}");

    private final Shards shards;
    private final ShardWriter.Context context;
    private final List<Intent.Write> writes = new ArrayList<>();
    private final Map<DocumentKey, DocumentState> latest = new HashMap<>();
    private final List<StepResult> results = new ArrayList<>();

    Draft(Shards shards, ShardWriter.Context context) {
        this.shards = shards;
        this.context = context;
    }

    /** Gives {@link Answer.Ran}, or {@link Answer.Halted} at the first step that has no result. */
    Answer run(List<Step> steps) {
        for (Step step : steps) {
            int position = results.size();
            Optional<Verdict> obstacle = attempt(step);
            if (obstacle.isEmpty() && context.budget().isSpent()) {
                obstacle = Optional.of(new Outcome.Failed(WorkBudget.tooMuchForOneTransaction()));
            }
            if (obstacle.isPresent()) {
                writes.clear();
                return new Answer.Halted(position, obstacle.get());
            }
        }
        return new Answer.Ran(results, writes.size());
    }

    /** None, if a step halted. */
    List<Intent.Write> writes() {
        return writes;
    }

    @Override
    public @Nullable DocumentState get(DocumentKey key) {
        DocumentState drafted = latest.get(key);
        return drafted != null ? drafted : shards.of(key).orElseThrow().get(key);
    }

    @Override
    public Revision next(long version) {
        return Stamp.placeholder(version, writes.size());
    }

    @Override
    public void put(DocumentKey key, DocumentState state) {
        writes.add(new Intent.Write(key, state));
        latest.put(key, state);
    }

    /** Adds the step's result, or says what stands in its way. */
    private Optional<Verdict> attempt(Step step) {
        IndexMetadata index = shards.of(step.key()).map(Shards.Shard::index).orElse(null);
        if (index == null) {
            return Optional.of(shards.whyMissing(step.key()));
        }
        return switch (step) {
            case Step.Write(Operation operation) -> {
                Verdict verdict = new ShardWriter(index, this, context).decide(operation);
                yield verdict instanceof Outcome.Done done ? add(new StepResult.Written(done)) : Optional.of(verdict);
            }
            case Step.Read read -> read(read, index);
        };
    }

    private Optional<Verdict> read(Step.Read read, IndexMetadata index) {
        DocumentState current = get(read.key());
        StoredDocument found = current instanceof DocumentState.Live live ? live.document() : null;
        Optional<String> conflict = read.mustExist() && found == null
                ? Optional.of("document does not exist")
                : Conditions.conflict(read.expectation(), current);
        if (conflict.isPresent()) {
            return Optional.of(new Outcome.Failed(ShardWriter.conflict(index, read.key(), conflict.get())));
        }
        if (found == null) {
            return add(new StepResult.Found(null));
        }
        context.budget().spendBytes(found.source().size());
        return add(new StepResult.Found(
                read.returnSource() ? found : new StoredDocument(found.revision(), found.routing(), NO_SOURCE)));
    }

    private Optional<Verdict> add(StepResult result) {
        results.add(result);
        return Optional.empty();
    }
}
