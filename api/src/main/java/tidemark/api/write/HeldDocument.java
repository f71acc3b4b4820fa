package tidemark.api.write;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tidemark.api.indices.IndexCreation;
import tidemark.core.catalog.Names;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Step;
import tidemark.core.log.StepResult;
import tidemark.core.log.Transaction;
import tidemark.core.log.Transaction.Fate;
import tidemark.core.shard.Pending;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardOwners;
import tidemark.core.transaction.Courier;
import tidemark.core.transaction.Move;
import tidemark.core.write.Expectation;
import tidemark.core.write.Outcome;
import tidemark.core.write.Verdict;

/**
 * A document that is locked as a transaction would lock it, so that it can be read, judged and written however busy it
 * is. One thread uses it, and closes it. If that thread dies, the lock runs out after a few seconds.
 */
public final class HeldDocument implements AutoCloseable {
    private static final Duration LIFE = Duration.ofSeconds(5);

    private final ShardOwners owners;
    private final WriteRouter router;
    private final ShardId shard;
    private final Transaction hold;
    private boolean released;

    public HeldDocument(ShardOwners owners, CatalogService catalogs, ShardId shard) {
        this.owners = owners;
        this.router = new WriteRouter(catalogs, new IndexCreation(owners.partitionCount()), ShardOwners.READ_PATIENCE);
        this.shard = shard;
        this.hold =
                new Transaction(UUID.randomUUID(), owners.clock().now() + LIFE.toMillis(), List.of(shard.partition()));
    }

    /** Waits its turn, and gives the document if there is one. Null if the lock could not be had in time. */
    public StepResult.@Nullable Found take(String id) {
        Step read = new Step.Read(new DocumentKey(shard.index(), shard.number(), id), Expectation.NONE, false, true);
        Command prepare = new Command.Prepare(hold, List.of(read));
        long since = owners.clock().now();
        Answer answer = ask(prepare);
        // A prepare that comes after its time is refused, which ends this.
        while (answer instanceof Answer.Busy) {
            answer = ask(new Command.Retry(since, prepare));
        }
        return answer instanceof Answer.Ran ran
                ? (StepResult.Found) ran.results().getFirst()
                : null;
    }

    /** Lets go and writes in one command. Empty if the shard was not ready for the write, which was then not applied. */
    public Optional<WriteResult> releaseWith(WriteRequest request) {
        RoutedWrite write = router.route(request);
        if (!write.shard().equals(shard)) {
            throw Names.noSuchIndex(request.target());
        }
        try {
            Command release = new Command.Release(hold, router.check(write).operation());
            Answer answer = ask(release);
            released = answer instanceof Answer.Verdicts;
            return answer instanceof Answer.Verdicts(List<Verdict> verdicts)
                            && verdicts.getFirst() instanceof Outcome outcome
                    ? Optional.of(write.result(outcome))
                    : Optional.empty();
        } catch (TidemarkException e) {
            return Optional.of(write.result(new Outcome.Failed(e.failure())));
        }
    }

    @Override
    public void close() {
        if (!released) {
            Command finish = new Command.Finish(hold, Fate.ROLLED_BACK, true);
            new Courier(owners).run(Move.ask(shard.partition(), finish, Move.Done::new));
        }
    }

    private Answer ask(Command command) {
        return Pending.await(owners.submit(shard.partition(), command));
    }
}
