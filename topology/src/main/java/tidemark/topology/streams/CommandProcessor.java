package tidemark.topology.streams;

import com.google.common.util.concurrent.RateLimiter;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.errors.TaskMigratedException;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.catalog.DocumentCheck;
import tidemark.core.cluster.ClusterClock;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.CommandFormat;
import tidemark.core.log.Envelope;
import tidemark.core.log.Topics;
import tidemark.topology.changefeed.ChangePublisher;
import tidemark.topology.changefeed.ChangesTopicCreator;
import tidemark.topology.log.CommandLog;
import tidemark.topology.log.LogChecks;
import tidemark.topology.machine.LockContention;
import tidemark.topology.machine.PartitionMachine;
import tidemark.topology.repair.ShortChangelogException;
import tidemark.topology.rocksdb.StreamsStore;
import tidemark.topology.state.ProgressTable;
import tidemark.topology.state.Stores;

/**
 * The Streams processor that feeds one partition's commands to its state machine. It answers each command at once,
 * before Streams commits, because the command is already durable and a replay would give the same answer. Any exception
 * stops the task.
 */
final class CommandProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    private static final Logger LOG = LoggerFactory.getLogger(CommandProcessor.class);
    private static final Duration TICK_INTERVAL = Duration.ofMillis(250);

    private final CommandLog log;
    private final LogChecks checks;
    private final ClusterClock clock;
    private final Map<Integer, OwnedPartition> running;
    private final OverdueTransactionRecovery overdue;
    private final ChangesTopicCreator changesTopic;
    private final RecentChangeBuffer recentChanges;
    private final WriteMeter meter;
    private final long filteredIds;
    private final DocumentCheck documentCheck;
    private final Runnable onCatalogChange;
    private @Nullable RunningTask task;

    /** Creates a processor, which lists its partition in {@code running} for as long as its task runs. */
    CommandProcessor(
            CommandLog log,
            LogChecks checks,
            ClusterClock clock,
            Map<Integer, OwnedPartition> running,
            OverdueTransactionRecovery overdue,
            ChangesTopicCreator changesTopic,
            RecentChangeBuffer recentChanges,
            WriteMeter meter,
            long filteredIds,
            DocumentCheck documentCheck,
            Runnable onCatalogChange) {
        this.filteredIds = filteredIds;
        this.documentCheck = documentCheck;
        this.recentChanges = recentChanges;
        this.onCatalogChange = onCatalogChange;
        this.changesTopic = changesTopic;
        this.overdue = overdue;
        this.meter = meter;
        this.log = log;
        this.checks = checks;
        this.clock = clock;
        this.running = running;
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        task = new RunningTask(context);
        running.put(task.partition.number(), task.partition);
        context.schedule(TICK_INTERVAL, PunctuationType.WALL_CLOCK_TIME, task::runPeriodicWork);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        if (task == null) {
            throw new IllegalStateException("a command arrived outside the life of its task");
        }
        task.process(record.value());
    }

    @Override
    public void close() {
        if (task != null) {
            task.partition.close();
            running.remove(task.partition.number(), task.partition);
            task = null;
        }
    }

    /**
     * The state of the processor from one start of its task to the close. Streams may start the same processor again.
     */
    private final class RunningTask {
        private final ProcessorContext<byte[], byte[]> context;
        private final PartitionMachine machine;
        private final OwnedPartition partition;
        private final ChangePublisher publisher;
        private final TopicPartition commands;
        private final RateLimiter strayWarnings = RateLimiter.create(0.1);
        private final long positionAtStart;
        private @Nullable UUID ownTakeover;
        private CompletableFuture<Answer> ownCommand;

        RunningTask(ProcessorContext<byte[], byte[]> context) {
            StreamsStore documents = new StreamsStore(context.getStateStore(Topics.DOCUMENTS_STORE));
            StreamsStore internal = new StreamsStore(context.getStateStore(Topics.INTERNAL_STORE));
            this.context = context;
            this.partition = new OwnedPartition(
                    context.taskId().partition(), documents, internal, log, clock, filteredIds, documentCheck);
            this.machine = partition.machine();
            this.publisher = new ChangePublisher(context, changesTopic);
            this.commands = new TopicPartition(checks.settings().topics().commands(), partition.number());
            this.positionAtStart = partition.progress().position();
            ProgressTable progress = new ProgressTable(new Stores(documents, internal));
            if (!progress.storesAgree()) {
                throw new ShortChangelogException(
                        partition.number(), Math.max(positionAtStart, progress.internalPosition()));
            }
            // A command that was queued just after an earlier task closed must not be appended now.
            log.abandon(partition.number());
            this.ownCommand = takeOver();
        }

        void process(byte @Nullable [] record) {
            long offset = context.recordMetadata().orElseThrow().offset();
            long expected = partition.progress().position() + 1;
            if (offset < expected && partition.isServing()) {
                // Restarting the task makes it check what the commands topic has lost.
                throw new TaskMigratedException(commands + " has gone back to offset " + offset);
            }
            if (offset > expected && !checks.holdsNoCommands(partition.number(), expected, offset)) {
                throw new ShortChangelogException(partition.number(), offset - 1);
            }
            for (long empty = expected; empty < offset; empty++) {
                decide(empty, Envelope.NOTHING);
            }
            if (CommandFormat.isStray(record) && strayWarnings.tryAcquire()) {
                LOG.warn(
                        "Passed over offset {} of {}, which is no command. Write events belong on {}",
                        offset,
                        commands,
                        checks.settings().topics().writes());
            }
            decide(offset, CommandFormat.decodeOrSkip(record));
        }

        private void decide(long offset, Envelope envelope) {
            machine.decide(offset, envelope).ifPresent(decision -> {
                recentChanges.add(partition.number(), offset, decision.changes().documentWrites());
                if (partition.apply(envelope.command(), decision)) {
                    context.commit();
                }
                publisher.publish(envelope.command(), decision);
                // Reaching our own takeover proves that the replay has passed every command that an earlier owner
                // answered.
                if (envelope.command() instanceof Command.Takeover) {
                    partition.setServing(envelope.id().equals(ownTakeover));
                }
                // A replayed command was already counted by the owner that answered it.
                if (partition.isServing()) {
                    meter.count(decision);
                }
                deliver(envelope, decision.answer(), decision.contention());
                if (envelope.command() instanceof Command.Takeover
                        || envelope.command() instanceof Command.ChangeCatalog) {
                    onCatalogChange.run();
                }
            });
        }

        /**
         * Delivers an answer. If the command met a lock, the answer is delayed until a retry could succeed, so that
         * callers need not poll. A plain write is answered at once: it batches unrelated requests, which must not wait
         * for this lock.
         */
        private void deliver(Envelope envelope, Answer answer, LockContention contention) {
            UUID id = envelope.id();
            if (contention.blockedBy() == null || envelope.command() instanceof Command.Write) {
                log.deliver(id, answer);
            } else {
                partition.waiters().add(contention.blockedBy(), () -> log.deliver(id, answer));
            }
            contention.released().forEach(partition.waiters()::wake);
        }

        void runPeriodicWork(long wallClock) {
            partition.waiters().wakeAll();
            if (partition.isServing()) {
                machine.overdue(partition.now()).forEach(overdue::report);
            }
            if (!ownCommand.isDone()) {
                return;
            }
            if (!partition.isServing()) {
                if (ownCommand.isCompletedExceptionally()
                        && ownCommand.exceptionNow() instanceof IllegalStateException lost) {
                    throw lost;
                }
                // Our takeover was lost, or a former owner's came after it. If we are the former owner, Kafka will soon
                // revoke the task.
                ownCommand = takeOver();
            } else if (machine.needsTick(partition.now(), System.currentTimeMillis())) {
                ownCommand = partition.submit(new Command.Tick());
            }
        }

        private CompletableFuture<Answer> takeOver() {
            Envelope takeover = Envelope.at(partition.now(), false, new Command.Takeover(PartitionMachine.RULES));
            ownTakeover = takeover.id();
            return checks.describeEnd(commands)
                    .thenComposeAsync(
                            end -> {
                                requireCommandsUpTo(end);
                                return partition.append(takeover);
                            },
                            Thread::startVirtualThread);
        }

        /**
         * Fails if the commands topic ends before the stores' position, unless data loss is accepted. In that case it
         * fills the missing offsets, because new commands at those offsets would be skipped as already applied.
         */
        private void requireCommandsUpTo(ListOffsetsResultInfo end) {
            long endOffset = end.offset();
            if (endOffset > positionAtStart) {
                return;
            }
            checks.requireNewerLeader(commands, end);
            String loss = commands + " has lost its commands from offset " + endOffset
                    + " on. The changelogs have the effects of those up to " + positionAtStart
                    + ", but any write that was acknowledged after that is gone";
            if (!checks.settings().acceptDataLoss()) {
                throw new IllegalStateException(loss
                        + "; bring back the brokers' files, restore a backup, or start once with --accept-data-loss");
            }
            LOG.error("Going on as --accept-data-loss allows: {}", loss);
            for (long offset = endOffset; offset <= positionAtStart; offset++) {
                log.appendFiller(partition.number());
            }
        }
    }
}
