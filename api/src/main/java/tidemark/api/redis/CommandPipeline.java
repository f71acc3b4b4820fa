package tidemark.api.redis;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import tidemark.api.redis.wire.ClientOutputBuffer;
import tidemark.cluster.exec.ExecRequest;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.keys.BatchResult;
import tidemark.core.keys.KeyBatch;
import tidemark.core.keys.KeyCommand;
import tidemark.core.keys.KeyVerb;
import tidemark.core.keys.RedisReply;

/** The commands of one connection that have been read and not yet answered. They run, and are answered, in order. */
final class CommandPipeline {
    /** Consecutive commands on documents run as one transaction, so that they share its appends. */
    private static final int MAX_DOCUMENTS_TOGETHER = 200;

    /** Consecutive commands on keys share one log command up to this size, which every topic accepts. */
    private static final long MAX_BYTES_TOGETHER = 1 << 20;

    /**
     * A batch runs only if this much memory is free. Replies to writes are never refused, so they could otherwise
     * exceed the budget without limit.
     */
    private static final int HEAP_PER_BATCH = 1024;

    private sealed interface Entry {}

    private record Ready(RedisReply reply) implements Entry {}

    private record OnKeys(KeyCommand command, UnaryOperator<RedisReply> finish) implements Entry {}

    private record Atomic(KeyBatch batch, boolean hasLocalCommands, Function<List<RedisReply>, RedisReply> finish)
            implements Entry {}

    private record OnDocument(ExecRequest.OnDocument command) implements Entry {}

    private final RedisContext context;
    private final ClientOutputBuffer output;
    private final RedisClientState client;
    private final Deque<Entry> entries = new ArrayDeque<>();

    CommandPipeline(RedisContext context, ClientOutputBuffer output, RedisClientState client) {
        this.context = context;
        this.output = output;
        this.client = client;
    }

    void add(RedisReply reply) {
        entries.add(new Ready(reply));
    }

    /** Adds a command. {@code finish} turns its reply into the one that the client gets. */
    void add(KeyCommand command, UnaryOperator<RedisReply> finish) {
        entries.add(new OnKeys(command, finish));
    }

    /**
     * Adds a transaction. {@code finish} is called only if the batch runs, and applies local commands such as SELECT.
     */
    void add(KeyBatch batch, boolean hasLocalCommands, Function<List<RedisReply>, RedisReply> finish) {
        entries.add(new Atomic(batch, hasLocalCommands, finish));
    }

    void add(ExecRequest.OnDocument command) {
        entries.add(new OnDocument(command));
    }

    /** Runs and answers everything. */
    void drain() throws IOException {
        for (answerReady(); !entries.isEmpty(); answerReady()) {
            output.awaitRoom();
            if (!context.heap().hasRoomFor(HEAP_PER_BATCH)) {
                answerEach(List.of(CommandMemory.noRoom().reply()));
            } else if (entries.getFirst() instanceof OnDocument) {
                answerEach(run(leadingDocuments()));
            } else {
                for (BatchResult result : runKeys(leadingBatches())) {
                    answer(result);
                }
            }
        }
    }

    private List<ExecRequest.OnDocument> leadingDocuments() {
        return entries.stream()
                .takeWhile(OnDocument.class::isInstance)
                .limit(MAX_DOCUMENTS_TOGETHER)
                .map(entry -> ((OnDocument) entry).command())
                .toList();
    }

    /**
     * Runs the commands, or only the first ones if they are too large together, and returns a reply for each that ran.
     */
    private List<RedisReply> run(List<ExecRequest.OnDocument> commands) {
        try {
            return context.documents()
                    .run(new ExecRequest(ExecRequest.NO_KEYS, List.of(), commands))
                    .orElseThrow()
                    .documents();
        } catch (TidemarkException e) {
            return commands.size() > 1 && e.failure().is(ErrorType.CONTENT_TOO_LONG)
                    ? run(commands.subList(0, commands.size() / 2))
                    : Collections.nCopies(commands.size(), RedisReply.of(e.failure()));
        }
    }

    private List<KeyBatch> leadingBatches() {
        List<KeyBatch> batches = new ArrayList<>();
        long bytes = 0;
        for (Entry entry : entries) {
            bytes += entry instanceof Atomic atomic ? atomic.batch().weight() : 0;
            bytes += entry instanceof OnKeys single ? single.command().weight() : 0;
            if (bytes > MAX_BYTES_TOGETHER && !batches.isEmpty()) {
                return batches;
            }
            switch (entry) {
                case Ready ready -> {}
                case Atomic atomic -> batches.add(atomic.batch());
                case OnKeys single -> {
                    if (batches.isEmpty() || batches.getLast().atomic()) {
                        batches.add(new KeyBatch(List.of(), new ArrayList<>(), false));
                    }
                    batches.getLast().commands().add(single.command());
                }
                case OnDocument other -> {
                    return batches;
                }
            }
        }
        return batches;
    }

    /** Runs the batches. If that fails, answers every command with the failure and returns an empty list. */
    private List<BatchResult> runKeys(List<KeyBatch> batches) throws IOException {
        try {
            return context.keys().run(batches);
        } catch (TidemarkException e) {
            int commands = batches.stream()
                    .mapToInt(batch -> batch.atomic() ? 1 : batch.commands().size())
                    .sum();
            answerEach(Collections.nCopies(commands, RedisReply.of(e.failure())));
            return List.of();
        }
    }

    private void answer(BatchResult result) throws IOException {
        answerReady();
        answerEach(
                switch (result) {
                    case BatchResult.Deferred() -> List.of();
                    case BatchResult.WatchTripped() -> List.of(new RedisReply.NilArray());
                    case BatchResult.Aborted aborted -> List.of(RedisReply.of(aborted.failure()));
                    case BatchResult.Ran(List<RedisReply> replies) ->
                        entries.getFirst() instanceof Atomic atomic
                                ? List.of(atomic.finish().apply(replies))
                                : replies;
                });
    }

    private void answerEach(List<RedisReply> replies) throws IOException {
        for (RedisReply reply : replies) {
            answerReady();
            Entry entry = entries.removeFirst();
            send(entry instanceof OnKeys single ? single.finish().apply(reply) : reply, onlyReads(entry));
        }
    }

    /**
     * Sends a reply. Only a read's reply may be refused for lack of memory, because a write's reply may hold the only
     * copy of a popped value.
     */
    private void send(RedisReply reply, boolean isRead) throws IOException {
        boolean isWithheld = isRead && !output.hasRoomFor(reply);
        output.add(isWithheld ? CommandMemory.noRoom().reply() : reply, client.protocol());
    }

    private static boolean onlyReads(Entry entry) {
        return switch (entry) {
            case Ready ready -> false;
            case OnKeys single -> single.command().verb().access() == KeyVerb.Access.READ;
            case Atomic atomic -> !atomic.hasLocalCommands() && atomic.batch().onlyReads();
            case OnDocument single -> single.command().command().verb().access() == KeyVerb.Access.READ;
        };
    }

    private void answerReady() throws IOException {
        while (entries.peekFirst() instanceof Ready(RedisReply reply)) {
            entries.removeFirst();
            send(reply, false);
        }
    }
}
