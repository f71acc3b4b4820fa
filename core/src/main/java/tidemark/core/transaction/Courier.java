package tidemark.core.transaction;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Answer;
import tidemark.core.shard.Pending;
import tidemark.core.shard.ShardOwners;

/** Carries a conversation's messages to the real partitions. Any thread may call; a call blocks until the end. */
public record Courier(ShardOwners owners) {

    @CanIgnoreReturnValue
    public <R> R run(Move<R> first) {
        Move<R> move = first;
        while (true) {
            switch (move) {
                case Move.Ask<R> ask -> {
                    List<CompletableFuture<Answer>> sent =
                            ask.messages().stream().map(this::send).toList();
                    move = ask.then().apply(sent.stream().map(Courier::receive).toList());
                }
                case Move.Tell<R> tell -> {
                    CompletableFuture<Answer> unused = send(tell.message());
                    move = tell.then();
                }
                case Move.Done<R> done -> {
                    return done.result();
                }
            }
        }
    }

    private CompletableFuture<Answer> send(Message message) {
        try {
            return owners.submit(message.partition(), message.command());
        } catch (TidemarkException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static Response receive(CompletableFuture<Answer> answer) {
        try {
            return Response.of(Pending.await(answer));
        } catch (TidemarkException e) {
            return new Response.Lost(e.failure());
        }
    }
}
