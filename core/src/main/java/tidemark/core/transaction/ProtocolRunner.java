package tidemark.core.transaction;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Answer;
import tidemark.core.shard.ShardFutures;
import tidemark.core.shard.ShardOwners;

/**
 * Runs {@link ProtocolStep}s against the real partitions. Any thread may call, and a call blocks until the protocol
 * ends.
 */
public record ProtocolRunner(ShardOwners owners) {

    @CanIgnoreReturnValue
    public <R> R run(ProtocolStep<R> first) {
        ProtocolStep<R> step = first;
        while (true) {
            switch (step) {
                case ProtocolStep.Ask<R> ask -> {
                    List<CompletableFuture<Answer>> sent =
                            ask.messages().stream().map(this::send).toList();
                    step = ask.then()
                            .apply(sent.stream().map(ProtocolRunner::receive).toList());
                }
                case ProtocolStep.Tell<R> tell -> {
                    CompletableFuture<Answer> unused = send(tell.message());
                    step = tell.then();
                }
                case ProtocolStep.Done<R> done -> {
                    return done.result();
                }
            }
        }
    }

    private CompletableFuture<Answer> send(PartitionRequest message) {
        try {
            return owners.submit(message.partition(), message.command());
        } catch (TidemarkException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static PartitionResponse receive(CompletableFuture<Answer> answer) {
        try {
            return PartitionResponse.of(ShardFutures.await(answer));
        } catch (TidemarkException e) {
            return new PartitionResponse.Lost(e.failure());
        }
    }
}
