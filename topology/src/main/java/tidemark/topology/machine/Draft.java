package tidemark.topology.machine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.error.Failure;
import tidemark.core.json.Source;
import tidemark.core.keys.CommandException;
import tidemark.core.keys.Reply;
import tidemark.core.keys.document.Change;
import tidemark.core.keys.document.JsonCommands;
import tidemark.core.log.Answer;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.DocumentState;
import tidemark.core.log.Operation;
import tidemark.core.log.Stamp;
import tidemark.core.log.Step;
import tidemark.core.log.StepResult;
import tidemark.core.write.Action;
import tidemark.core.write.Expectation;
import tidemark.core.write.Outcome;
import tidemark.core.write.Revision;
import tidemark.core.write.StoredDocument;
import tidemark.core.write.Verdict;
import tidemark.topology.state.Intent;

/** Runs a transaction's steps on one partition, and keeps their writes to itself. */
final class Draft implements Ledger {
    private static final Source NO_SOURCE = Source.of("{}");

    /** No index has this version, so the writer checks the source against the mapping. */
    private static final long NEVER_CHECKED = 0;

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
                obstacle = Optional.of(new Outcome.Failed(context.budget().tooMuchForOneTransaction()));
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
    public boolean mayRepeat(DocumentKey key, long version) {
        return shards.of(key).orElseThrow().mayRepeat(key, version);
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
        Shards.Shard shard = shards.of(step.key()).orElse(null);
        if (shard == null) {
            return Optional.of(shards.whyMissing(step.key()));
        }
        IndexMetadata index = shard.index();
        return switch (step) {
            case Step.Write(Operation operation) -> {
                Verdict verdict = new ShardWriter(index, this, context).decide(operation);
                yield verdict instanceof Outcome.Done done ? add(new StepResult.Written(done)) : Optional.of(verdict);
            }
            case Step.Read read -> read(read, index);
            case Step.Mark mark -> reply(Reply.of(shard.nextSeqNo()));
            case Step.Unchanged(DocumentKey key, long seqNo) ->
                shard.writtenSince(key, seqNo)
                        ? Optional.of(new Outcome.Failed(
                                ShardWriter.conflict(index, key, "document has changed since it was watched")))
                        : reply(Reply.OK);
            case Step.Redis redis ->
                redis.definitionVersion() > index.version()
                        ? Optional.of(new Verdict.NeedsDefinition())
                        : run(redis, index);
        };
    }

    private Optional<Verdict> run(Step.Redis step, IndexMetadata index) {
        if (!context.firstRules() && JsonCommands.wouldShowHidden(step.command(), index.mapping())) {
            return reply(CommandException.error("the reply would show a field that the index's mapping hides")
                    .reply());
        }
        StoredDocument found = get(step.key()) instanceof DocumentState.Live live ? live.document() : null;
        Change change = JsonCommands.run(step.command(), index.mapping(), found == null ? null : found.source());
        if (change instanceof Change.None) {
            context.budget().spendBytes(found == null ? 0 : found.source().size());
            return reply(change.reply());
        }
        Action action = change instanceof Change.Store store ? new Action.Put(store.source()) : new Action.Delete();
        String routing = step.routing() == null && found != null ? found.routing() : step.routing();
        Operation write = new Operation(step.key(), NEVER_CHECKED, routing, action, Expectation.NONE);
        Verdict verdict = new ShardWriter(index, this, context).decide(write);
        if (verdict instanceof Outcome.Failed(Failure failure)) {
            return reply(Reply.of(failure));
        }
        return verdict instanceof Outcome.Done ? reply(change.reply()) : Optional.of(verdict);
    }

    private Optional<Verdict> reply(Reply reply) {
        context.budget().spendBytes(Reply.weight(reply));
        return add(new StepResult.Replied(reply));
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
        Optional<Failure> ambiguity = Conditions.ambiguity(read.expectation(), read.key(), this);
        if (ambiguity.isPresent()) {
            return Optional.of(new Outcome.Failed(ambiguity.get()));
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
