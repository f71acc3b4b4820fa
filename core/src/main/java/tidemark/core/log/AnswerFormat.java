package tidemark.core.log;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.Failure;
import tidemark.core.json.Json;
import tidemark.core.json.Source;
import tidemark.core.write.Revision;
import tidemark.core.write.Verdict;
import tidemark.core.write.WriteOutcome;
import tidemark.core.write.WriteOutcome.Result;

/**
 * Encodes and decodes the answers that are stored to deduplicate resent commands. A tag must never change its meaning.
 */
public final class AnswerFormat {
    private static final int VERDICTS = 1;
    private static final int KEY_RESULTS = 32;
    private static final int APPLIED = 2;
    private static final int STALE = 3;
    private static final int LATE = 4;
    private static final int FENCED = 5;
    private static final int TOO_LARGE = 80;
    private static final int BUSY = 16;
    private static final int RAN = 17;
    private static final int HALTED = 18;
    private static final int EXPIRED = 19;
    private static final int FINISHED = 20;
    private static final int CONCLUDED = 21;
    private static final int WATCH_TRIPPED = 22;
    private static final int ABORTED = 23;
    private static final int DATED_RAN = 24;
    private static final int SUPERSEDED = 48;
    private static final int RECALLED = 49;
    private static final int GRANTED = 50;
    private static final int REPLIED = 51;
    private static final int KEY_TAKEN = 52;
    private static final int RIGHTS_LOST = 53;

    private static final int DONE = 1;
    private static final int FAILED = 2;
    private static final int NEEDS_DEFINITION = 3;
    private static final int NEEDS_FIELDS = 4;
    private static final int DEFERRED = 5;
    private static final int LOCKED = 6;
    private static final int MOVING = 65;

    /** A result is stored as its place in this list. */
    private static final List<Result> RESULTS =
            List.of(Result.CREATED, Result.UPDATED, Result.DELETED, Result.NOT_FOUND, Result.NOOP);

    private AnswerFormat() {}

    public static byte[] encode(Answer answer) {
        Encoder out = Encoder.value();
        switch (answer) {
            case Answer.Verdicts(List<Verdict> verdicts) ->
                out.tag(VERDICTS).list(verdicts, verdict -> encode(verdict, out));
            case Answer.KeyResults keys ->
                out.tag(KEY_RESULTS).list(keys.results(), result -> KeyBatchFormat.encode(result, out));
            case Answer.Applied() -> out.tag(APPLIED);
            case Answer.Stale() -> out.tag(STALE);
            case Answer.Late() -> out.tag(LATE);
            case Answer.Fenced() -> out.tag(FENCED);
            case Answer.TooLarge() -> out.tag(TOO_LARGE);
            case Answer.Concluded concluded ->
                KeyBatchFormat.encode(concluded.keyReplies(), out.tag(CONCLUDED).bytes(encode(concluded.commit())));
            case Answer.WatchTripped() -> out.tag(WATCH_TRIPPED);
            case Answer.Aborted(Failure failure) -> encode(failure, out.tag(ABORTED));
            case Answer.Busy() -> out.tag(BUSY);
            case Answer.Ran ran -> {
                boolean isDated = ran.earliestCommit() != Envelope.UNDATED;
                out.tag(isDated ? DATED_RAN : RAN)
                        .list(ran.results(), result -> TransactionFormat.encode(result, out))
                        .int32(ran.writes());
                if (isDated) {
                    out.int64(ran.earliestCommit());
                }
            }
            case Answer.Halted halted ->
                encode(halted.verdict(), out.tag(HALTED).int32(halted.step()));
            case Answer.Expired(long clock) -> out.tag(EXPIRED).int64(clock);
            case Answer.Finished end -> TransactionFormat.encode(end, out.tag(FINISHED));
            case Answer.Superseded() -> out.tag(SUPERSEDED);
            case Answer.Recalled recalled -> {
                out.tag(RECALLED).list(recalled.entries(), entry -> JournalFormat.encode(entry, out));
                out.flag(recalled.next().isPresent());
                recalled.next().ifPresent(out::int64);
            }
            case Answer.Granted(JournalAttempt attempt) -> JournalFormat.encode(attempt, out.tag(GRANTED));
            case Answer.Replied(byte[] reply) -> out.tag(REPLIED).bytes(reply);
            case Answer.KeyTaken() -> out.tag(KEY_TAKEN);
            case Answer.RightsLost() -> out.tag(RIGHTS_LOST);
        }
        return out.toBytes();
    }

    public static Answer decode(byte[] bytes) {
        Decoder in = Decoder.value(bytes);
        int tag = in.tag();
        return switch (tag) {
            case VERDICTS -> new Answer.Verdicts(in.list(() -> decodeVerdict(in)));
            case KEY_RESULTS -> new Answer.KeyResults(in.list(() -> KeyBatchFormat.decodeResult(in)));
            case APPLIED -> new Answer.Applied();
            case STALE -> new Answer.Stale();
            case LATE -> new Answer.Late();
            case FENCED -> new Answer.Fenced();
            case TOO_LARGE -> new Answer.TooLarge();
            case CONCLUDED -> new Answer.Concluded(decode(in.bytes()), KeyBatchFormat.decodeReplies(in));
            case WATCH_TRIPPED -> new Answer.WatchTripped();
            case ABORTED -> new Answer.Aborted(decodeFailure(in));
            case BUSY -> new Answer.Busy();
            case RAN, DATED_RAN ->
                new Answer.Ran(
                        in.list(() -> TransactionFormat.decodeResult(in)),
                        in.int32(),
                        tag == RAN ? Envelope.UNDATED : in.int64());
            case HALTED -> new Answer.Halted(in.int32(), decodeVerdict(in));
            case EXPIRED -> new Answer.Expired(in.int64());
            case FINISHED -> TransactionFormat.decodeEnd(in);
            case SUPERSEDED -> new Answer.Superseded();
            case RECALLED ->
                new Answer.Recalled(
                        in.list(() -> JournalFormat.decodeEntry(in)),
                        in.flag() ? Optional.of(in.int64()) : Optional.empty());
            case GRANTED -> new Answer.Granted(JournalFormat.decodeAttempt(in));
            case REPLIED -> new Answer.Replied(in.bytes());
            case KEY_TAKEN -> new Answer.KeyTaken();
            case RIGHTS_LOST -> new Answer.RightsLost();
            default -> throw new UnknownFormatException("an answer of kind", tag);
        };
    }

    static void encode(Verdict verdict, Encoder out) {
        switch (verdict) {
            case WriteOutcome.Done done -> {
                Revision revision = done.revision();
                Source source = done.source();
                out.tag(DONE).tag(RESULTS.indexOf(done.result())).flag(revision != null);
                if (revision != null) {
                    out.revision(revision);
                }
                out.flag(source != null);
                if (source != null) {
                    out.bytes(source.bytes());
                }
            }
            case WriteOutcome.Failed(Failure failure) -> encode(failure, out.tag(FAILED));
            case Verdict.NeedsDefinition() -> out.tag(NEEDS_DEFINITION);
            case Verdict.NeedsFields(Source document) -> out.tag(NEEDS_FIELDS).bytes(document.bytes());
            case Verdict.Deferred() -> out.tag(DEFERRED);
            case Verdict.Locked() -> out.tag(LOCKED);
            case Verdict.Moving() -> out.tag(MOVING);
        }
    }

    static Verdict decodeVerdict(Decoder in) {
        int tag = in.tag();
        return switch (tag) {
            case DONE ->
                new WriteOutcome.Done(
                        RESULTS.get(in.tag()),
                        in.flag() ? in.revision() : null,
                        in.flag() ? new Source(in.bytes()) : null);
            case FAILED -> new WriteOutcome.Failed(decodeFailure(in));
            case NEEDS_DEFINITION -> new Verdict.NeedsDefinition();
            case NEEDS_FIELDS -> new Verdict.NeedsFields(new Source(in.bytes()));
            case DEFERRED -> new Verdict.Deferred();
            case LOCKED -> new Verdict.Locked();
            case MOVING -> new Verdict.Moving();
            default -> throw new UnknownFormatException("a verdict of kind", tag);
        };
    }

    public static void encode(Failure failure, Encoder out) {
        @Nullable Failure cause = failure.cause();
        out.string(failure.type()).int32(failure.status()).string(failure.reason());
        out.bytes(Json.bytes(Json.tree(failure.details()))).flag(cause != null);
        if (cause != null) {
            encode(cause, out);
        }
    }

    public static Failure decodeFailure(Decoder in) {
        return new Failure(
                in.string(),
                in.int32(),
                in.string(),
                ImmutableMap.copyOf(Json.plainFields(Json.parse(in.bytes()))),
                in.flag() ? decodeFailure(in) : null);
    }
}
