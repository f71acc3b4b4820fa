package tidemark.api.redis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import tidemark.core.error.ErrorType;
import tidemark.core.keys.BatchResult;
import tidemark.core.keys.KeyBatch;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.shard.Pending;
import tidemark.core.shard.ShardOwners;

/**
 * Takes the key commands of all of a node's connections to the log. Any thread may call. One command of the log is in
 * flight at a time, and everything that arrives meanwhile shares the next. Closing fails what has not been sent.
 */
final class KeyService implements AutoCloseable {
    /** What may share one command of the log. A single larger pipeline goes alone. */
    private static final long SHARED_WEIGHT = 1 << 20;

    private record Waiting(List<KeyBatch> pipeline, long weight, CompletableFuture<List<BatchResult>> results) {}

    private final ShardOwners owners;
    private final BlockingQueue<Waiting> waiting = new LinkedBlockingQueue<>();
    private final Thread sender;
    private volatile boolean closed;

    KeyService(ShardOwners owners) {
        this.owners = owners;
        this.sender = Thread.ofVirtual().name("redis-sender").start(this::sendAll);
    }

    /** Gives a result for each batch, or fails as {@link ShardOwners#submit} does. */
    List<BatchResult> run(List<KeyBatch> pipeline) {
        KeyBatch first = pipeline.getFirst();
        boolean onlyReads = pipeline.size() == 1 && first.onlyReads() && !first.touchesAllKeys();
        return (onlyReads ? owners.readKeys(first) : Optional.<BatchResult>empty())
                .map(List::of)
                .orElseGet(() -> append(pipeline));
    }

    @Override
    public void close() {
        closed = true;
        sender.interrupt();
        refuseWaiting();
    }

    private List<BatchResult> append(List<KeyBatch> pipeline) {
        Waiting mine = new Waiting(
                pipeline, pipeline.stream().mapToLong(KeyBatch::weight).sum(), new CompletableFuture<>());
        waiting.add(mine);
        if (closed) {
            refuseWaiting();
        }
        return Pending.await(mine.results());
    }

    private void refuseWaiting() {
        for (Waiting next = waiting.poll(); next != null; next = waiting.poll()) {
            next.results().completeExceptionally(ErrorType.UNAVAILABLE_SHARDS.exception("the node is stopping"));
        }
    }

    private void sendAll() {
        try {
            while (!closed) {
                send(groupAround(waiting.take()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private List<Waiting> groupAround(Waiting first) {
        List<Waiting> group = new ArrayList<>(List.of(first));
        long weight = first.weight();
        for (Waiting next = waiting.peek();
                next != null && weight + next.weight() <= SHARED_WEIGHT;
                next = waiting.peek()) {
            waiting.drainTo(group, 1);
            weight += next.weight();
        }
        return group;
    }

    private void send(List<Waiting> group) {
        try {
            Command command = new Command.Keys(
                    group.stream().flatMap(member -> member.pipeline().stream()).toList());
            if (!(Pending.await(owners.submit(KeyBatch.PARTITION, command)) instanceof Answer.KeyResults answer)) {
                throw ErrorType.UNAVAILABLE_SHARDS.exception("the command reached the log too late");
            }
            int from = 0;
            for (Waiting member : group) {
                int to = from + member.pipeline().size();
                member.results().complete(answer.results().subList(from, to));
                from = to;
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            // Every connection depends on this thread, so it outlives a group that was too large to encode.
            group.forEach(member -> member.results().completeExceptionally(e));
        }
    }
}
