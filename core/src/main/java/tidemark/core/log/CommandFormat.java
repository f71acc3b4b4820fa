package tidemark.core.log;

import com.google.common.collect.ImmutableSortedMap;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Encodes and decodes the records of the commands topic. A tag must never change its meaning. */
public final class CommandFormat {
    private static final int WRITE = 1;
    private static final int KEYS = 32;
    private static final int DEFINE = 2;
    private static final int RETIRE = 3;
    private static final int CHANGE_CATALOG = 4;
    private static final int TAKEOVER = 5;
    private static final int TICK = 6;
    private static final int BARRIER = 7;
    private static final int PUBLISH = 8;
    private static final int DATED = 9;
    private static final int IN_TERM = 10;
    private static final int LEASE = 11;
    private static final int RELEASE_LEASE = 12;
    private static final int TRIM_HISTORY = 13;
    private static final int PURGE = 14;
    private static final int EXPIRY_TICK = 15;
    private static final int TRANSACT = 16;
    private static final int PREPARE = 17;
    private static final int FINISH = 18;
    private static final int FORGET = 19;
    private static final int RETRY = 20;
    private static final int CONCLUDE = 21;
    private static final int RELEASE = 22;
    private static final int DATED_FINISH = 23;
    private static final int RECORDED = 48;
    private static final int RECALL = 49;
    private static final int CLAIM = 50;
    private static final int SETTLE = 51;
    private static final int RESTORE = 64;
    private static final int LOAD = 65;

    /**
     * This tag is a prefix and not a command. It precedes a command that was logged under reduced {@link LogLimits}.
     */
    private static final int LIMITS = 80;

    /** The time follows the version byte and the id. */
    private static final int TIME_AT = 1 + 2 * Long.BYTES;

    private static final int DEADLINE_AT = TIME_AT + Long.BYTES;

    private CommandFormat() {}

    public static byte[] encode(Envelope envelope) {
        Encoder out = Encoder.value(80 + expectedSize(envelope.command()))
                .uuid(envelope.id())
                .int64(envelope.time())
                .int64(envelope.deadline())
                .flag(envelope.resendable());
        if (envelope.wallTime() != Envelope.UNDATED) {
            out.tag(DATED).int64(envelope.wallTime());
        }
        if (envelope.term() != Envelope.ANY_TERM) {
            out.tag(IN_TERM).int64(envelope.term());
        }
        if (envelope.limits().isReduced()) {
            out.tag(LIMITS).int32(envelope.limits().batchBytes());
        }
        encode(envelope.command(), out);
        return out.toBytes();
    }

    private static void encode(Command command, Encoder out) {
        switch (command) {
            case Command.Write write ->
                out.tag(WRITE).list(write.operations(), operation -> OperationFormat.encode(operation, out));
            case Command.Keys keys -> out.tag(KEYS).list(keys.batches(), batch -> KeyBatchFormat.encode(batch, out));
            case Command.Define(IndexDefinition definition) ->
                out.tag(DEFINE)
                        .uuid(definition.index())
                        .int64(definition.version())
                        .bytes(definition.json());
            case Command.Retire retire -> out.tag(RETIRE).uuid(retire.index());
            case Command.ChangeCatalog change ->
                out.tag(CHANGE_CATALOG)
                        .int64(change.expectedVersion())
                        .list(
                                change.put().entrySet(),
                                put -> out.string(put.getKey()).bytes(put.getValue()))
                        .list(change.remove(), out::string);
            case Command.Takeover takeover -> out.tag(TAKEOVER).int32(takeover.rules());
            case Command.Restore restore ->
                BackupRestoreFormat.encode(restore.step(), out.tag(RESTORE).uuid(restore.backup()));
            case Command.Load load ->
                ShardEntryFormat.encode(
                        load.entries(),
                        out.tag(LOAD)
                                .uuid(load.index())
                                .int32(load.shard())
                                .int32(load.sourceShard())
                                .int32(load.sourceShards()));
            case Command.Lease lease -> lease.holders().encode(out.tag(LEASE));
            case Command.ReleaseLease() -> out.tag(RELEASE_LEASE);
            case Command.Tick tick -> out.tag(tick.sweepsDeletedIndices() ? TICK : EXPIRY_TICK);
            case Command.TrimHistory(long historyMillis) ->
                out.tag(TRIM_HISTORY).int64(historyMillis);
            case Command.Purge purge ->
                purge.mark().encode(out.tag(PURGE).string(purge.index()).string(purge.id()));
            case Command.Barrier() -> out.tag(BARRIER);
            case Command.Publish() -> out.tag(PUBLISH);
            case Command.Transact transact ->
                out.tag(TRANSACT).list(transact.steps(), step -> TransactionFormat.encode(step, out));
            case Command.Prepare prepare -> {
                TransactionFormat.encode(prepare.transaction(), out.tag(PREPARE));
                out.list(prepare.steps(), step -> TransactionFormat.encode(step, out));
            }
            case Command.Finish finish -> {
                boolean isDated = finish.time() != Envelope.UNDATED;
                TransactionFormat.encode(finish.transaction(), out.tag(isDated ? DATED_FINISH : FINISH));
                TransactionFormat.encode(finish.proposed(), out);
                out.flag(finish.atHome());
                if (isDated) {
                    out.int64(finish.time());
                }
            }
            case Command.Forget forget -> TransactionFormat.encode(forget.transaction(), out.tag(FORGET));
            case Command.Conclude conclude -> {
                encode(conclude.commit(), out.tag(CONCLUDE));
                TransactionFormat.encode(conclude.keyCommit(), out);
            }
            case Command.Release release -> {
                TransactionFormat.encode(release.transaction(), out.tag(RELEASE));
                OperationFormat.encode(release.operation(), out);
            }
            case Command.Retry retry -> encode(retry.command(), out.tag(RETRY).int64(retry.since()));
            case Command.Recorded recorded -> {
                JournalFormat.encode(recorded.recording(), out.tag(RECORDED));
                encode(recorded.command(), out);
            }
            case Command.Recall recall -> {
                JournalFormat.encode(recall.attempt(), out.tag(RECALL));
                out.int64(recall.from());
            }
            case Command.Claim claim ->
                JournalFormat.encodeRights(
                        claim.rights(),
                        out.tag(CLAIM).uuid(claim.key()).uuid(claim.request()).flag(claim.displace()));
            case Command.Settle settle -> {
                JournalFormat.encode(settle.attempt(), out.tag(SETTLE).uuid(settle.key()));
                out.flag(settle.reply().isPresent());
                settle.reply().ifPresent(out::bytes);
            }
        }
    }

    public static Envelope decode(byte[] bytes) {
        Decoder in = Decoder.value(bytes);
        return new Envelope(
                in.uuid(),
                in.int64(),
                in.int64(),
                in.flag(),
                in.skipTag(DATED) ? in.int64() : Envelope.UNDATED,
                in.skipTag(IN_TERM) ? in.int64() : Envelope.ANY_TERM,
                in.skipTag(LIMITS) ? new LogLimits(in.int32()) : LogLimits.FULL,
                decodeCommand(in));
    }

    public static Envelope decodeOrSkip(byte @Nullable [] record) {
        return record == null || isStray(record) ? Envelope.NOTHING : decode(record);
    }

    /**
     * Returns whether another program wrote this record. In every format version, a command's deadline is exactly
     * {@link Envelope#TIMEOUT} after its time, which foreign bytes are very unlikely to match.
     */
    public static boolean isStray(byte @Nullable [] record) {
        if (record == null || record.length < DEADLINE_AT + Long.BYTES) {
            return true;
        }
        ByteBuffer fields = ByteBuffer.wrap(record);
        return fields.getLong(DEADLINE_AT) - fields.getLong(TIME_AT) != Envelope.TIMEOUT.toMillis();
    }

    private static int expectedSize(Command command) {
        if (command instanceof Command.Recorded recorded) {
            return recorded.recording().memo().length + expectedSize(recorded.command());
        }
        return command instanceof Command.Write write
                ? write.operations().stream().mapToInt(Operation::weight).sum()
                : 0;
    }

    private static Command decodeCommand(Decoder in) {
        int tag = in.tag();
        return switch (tag) {
            case WRITE -> new Command.Write(in.list(() -> OperationFormat.decode(in)));
            case KEYS -> new Command.Keys(in.list(() -> KeyBatchFormat.decodeBatch(in)));
            case DEFINE -> new Command.Define(new IndexDefinition(in.uuid(), in.int64(), in.bytes()));
            case RETIRE -> new Command.Retire(in.uuid());
            case CHANGE_CATALOG ->
                new Command.ChangeCatalog(
                        in.int64(),
                        ImmutableSortedMap.copyOf(in.list(() -> Map.entry(in.string(), in.bytes()))),
                        new TreeSet<>(in.list(in::string)));
            case TAKEOVER -> new Command.Takeover(in.int32());
            case RESTORE -> new Command.Restore(in.uuid(), BackupRestoreFormat.decode(in));
            case LOAD -> new Command.Load(in.uuid(), in.int32(), in.int32(), in.int32(), ShardEntryFormat.decode(in));
            case LEASE -> new Command.Lease(LeaseHolders.decode(in));
            case RELEASE_LEASE -> new Command.ReleaseLease();
            case TICK -> new Command.Tick(true);
            case EXPIRY_TICK -> new Command.Tick(false);
            case TRIM_HISTORY -> new Command.TrimHistory(in.int64());
            case PURGE -> new Command.Purge(in.string(), in.string(), PurgeMark.decode(in));
            case BARRIER -> new Command.Barrier();
            case PUBLISH -> new Command.Publish();
            case TRANSACT -> new Command.Transact(in.list(() -> TransactionFormat.decodeStep(in)));
            case PREPARE ->
                new Command.Prepare(
                        TransactionFormat.decodeTransaction(in), in.list(() -> TransactionFormat.decodeStep(in)));
            case FINISH, DATED_FINISH ->
                new Command.Finish(
                        TransactionFormat.decodeTransaction(in),
                        TransactionFormat.decodeDecision(in),
                        in.flag(),
                        tag == FINISH ? Envelope.UNDATED : in.int64());
            case FORGET -> new Command.Forget(TransactionFormat.decodeTransaction(in));
            case CONCLUDE -> new Command.Conclude(decodeCommand(in), TransactionFormat.decodeKeyCommit(in));
            case RELEASE -> new Command.Release(TransactionFormat.decodeTransaction(in), OperationFormat.decode(in));
            case RETRY -> new Command.Retry(in.int64(), decodeCommand(in));
            case RECORDED -> new Command.Recorded(JournalFormat.decodeRecording(in), decodeCommand(in));
            case RECALL -> new Command.Recall(JournalFormat.decodeAttempt(in), in.int64());
            case CLAIM -> new Command.Claim(in.uuid(), in.uuid(), in.flag(), JournalFormat.decodeRights(in));
            case SETTLE ->
                new Command.Settle(
                        in.uuid(),
                        JournalFormat.decodeAttempt(in),
                        in.flag() ? Optional.of(in.bytes()) : Optional.empty());
            default -> throw new UnknownFormatException("a command of kind", tag);
        };
    }
}
