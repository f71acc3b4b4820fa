package tidemark.api.redis;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.keys.BatchResult;
import tidemark.core.keys.KeyBatch;
import tidemark.core.keys.KeyCommand;
import tidemark.core.keys.Reply;

/** The commands of one connection that have been read and not yet answered. They run, and are answered, in order. */
final class Pipeline {
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(30);
    private static final long MAX_PAUSE_MILLIS = 50;

    interface Sink {
        void accept(Reply reply) throws IOException;
    }

    private sealed interface Entry {}

    private record Ready(Reply reply) implements Entry {}

    private record Single(KeyCommand command, UnaryOperator<Reply> finish) implements Entry {}

    private record Exec(KeyBatch batch, Function<List<Reply>, Reply> finish) implements Entry {}

    private final KeyService keys;
    private final Sink sink;
    private final Deque<Entry> entries = new ArrayDeque<>();

    Pipeline(KeyService keys, Sink sink) {
        this.keys = keys;
        this.sink = sink;
    }

    void add(Reply reply) {
        entries.add(new Ready(reply));
    }

    /** The function sees the reply, unless the command could not be run, and gives what the client gets. */
    void add(KeyCommand command, UnaryOperator<Reply> finish) {
        entries.add(new Single(command, finish));
    }

    /** The function is called only if the batch runs. */
    void add(KeyBatch batch, Function<List<Reply>, Reply> finish) {
        entries.add(new Exec(batch, finish));
    }

    /** Runs and answers everything. */
    void drain() throws IOException {
        long waited = 0;
        for (answerReady(); !entries.isEmpty(); answerReady()) {
            int before = entries.size();
            try {
                if (waited > LOCK_PATIENCE.toMillis()) {
                    throw ErrorType.UNAVAILABLE_SHARDS.exception("a key is still locked by a transaction");
                }
                for (BatchResult result : keys.run(batches())) {
                    answer(result);
                }
            } catch (TidemarkException e) {
                failAll(Failures.reply(e.failure()));
            }
            waited = entries.size() < before ? 0 : waited + pauseAfter(waited);
        }
    }

    private List<KeyBatch> batches() {
        List<KeyBatch> batches = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry instanceof Exec exec) {
                batches.add(exec.batch());
            } else if (entry instanceof Single single) {
                if (batches.isEmpty() || batches.getLast().atomic()) {
                    batches.add(new KeyBatch(List.of(), new ArrayList<>(), false));
                }
                batches.getLast().commands().add(single.command());
            }
        }
        return batches;
    }

    private void answer(BatchResult result) throws IOException {
        answerReady();
        switch (result) {
            case BatchResult.Deferred() -> {}
            case BatchResult.WatchTripped() -> answerFirst(new Reply.NilArray());
            case BatchResult.Ran ran
            when entries.getFirst() instanceof Exec exec ->
                answerFirst(exec.finish().apply(ran.replies()));
            case BatchResult.Ran ran -> {
                for (Reply reply : ran.replies()) {
                    answerReady();
                    answerFirst(((Single) entries.getFirst()).finish().apply(reply));
                }
            }
        }
    }

    private void failAll(Reply failure) throws IOException {
        for (answerReady(); !entries.isEmpty(); answerReady()) {
            answerFirst(failure);
        }
    }

    private void answerReady() throws IOException {
        while (entries.peekFirst() instanceof Ready(Reply reply)) {
            answerFirst(reply);
        }
    }

    private void answerFirst(Reply reply) throws IOException {
        entries.removeFirst();
        sink.accept(reply);
    }

    private static long pauseAfter(long waited) {
        long pause = Math.clamp(waited / 2, 1, MAX_PAUSE_MILLIS);
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(pause));
        return pause;
    }
}
