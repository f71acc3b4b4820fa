package tidemark.api.idempotency;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Optional;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.cluster.WriteServices;
import tidemark.cluster.journal.Journal;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Answer;
import tidemark.core.log.JournalAttempt;

/**
 * Answers one arrival of a request that carries a key. If another arrival is at work, it waits for that one's answer. A
 * {@link ResumableHandler} request waits only briefly and then takes over, since the other may have died; any other request
 * cannot tell how far that one got, and so never runs a second time. One thread uses it.
 */
final class IdempotentRequest {
    private static final Duration BEFORE_TAKING_OVER = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final long SHORTEST_PAUSE_MILLIS = 5;
    private static final long LONGEST_PAUSE_MILLIS = 500;

    /** A larger one is made again from the journal. */
    private static final int MAX_KEPT_BYTES = 3 << 20;

    private final WriteServices services;
    private final IdempotencyClaim claim;
    private final Route.Handler handler;
    private final Request request;
    private final Stopwatch waited = Stopwatch.createStarted();

    /** Each arrival takes over at most once, or two could do so in turns for ever. */
    private boolean mayTakeOver;

    IdempotentRequest(WriteServices services, IdempotencyClaim claim, Route.Handler handler, Request request) {
        this.services = services;
        this.claim = claim;
        this.handler = handler;
        this.request = request;
        this.mayTakeOver = handler instanceof ResumableHandler;
    }

    Reply answer() {
        while (true) {
            switch (claim.make(mayTakeOver && waited.elapsed().compareTo(BEFORE_TAKING_OVER) >= 0)) {
                case Answer.Replied(byte[] kept) -> {
                    return HandlerOutcome.decode(kept).repeat();
                }
                case Answer.KeyTaken() ->
                    throw ErrorType.IDEMPOTENCY_KEY_REUSED.exception(
                            "this [Idempotency-Key] has been used for a request with another method, path, parameters or body");
                case Answer.Granted(JournalAttempt attempt) -> {
                    Optional<HandlerOutcome> ending = handler instanceof ResumableHandler resumable
                            ? resume(resumable, attempt)
                            : Optional.of(runOnce(attempt));
                    if (ending.isPresent()) {
                        return ending.get().repeat();
                    }
                    mayTakeOver = false;
                    waited.reset().start();
                }
                default -> pause();
            }
        }
    }

    private HandlerOutcome runOnce(JournalAttempt attempt) {
        HandlerOutcome ending = HandlerOutcome.of(() -> handler.handle(request));
        Optional<byte[]> kept = isNotApplied(ending.status()) ? Optional.empty() : Optional.of(ending.encode());
        // If this is lost, the attempt seems to run for ever, which is safe.
        Optional<Answer> unused = claim.settle(attempt, kept);
        return ending;
    }

    /** Empty if another arrival has taken over, and will have the answer. */
    private Optional<HandlerOutcome> resume(ResumableHandler resumable, JournalAttempt attempt) {
        Journal journal;
        try {
            journal = Journal.open(services, attempt, 0, failure -> isFinal(failure.status()));
        } catch (TidemarkException e) {
            return leaveOpen(attempt, new HandlerOutcome.Refused(e.failure()));
        }
        HandlerOutcome ending = HandlerOutcome.of(() -> resumable.handle(request, Optional.of(journal)));
        if (!isFinal(ending.status()) || journal.firstUndecided().isPresent()) {
            return leaveOpen(attempt, ending);
        }
        byte[] kept = ending.encode();
        if (kept.length > MAX_KEPT_BYTES) {
            return leaveOpen(attempt, synced(journal, ending));
        }
        return switch (claim.settle(attempt, Optional.of(kept)).orElse(null)) {
            case Answer.Applied() -> Optional.of(ending);
            case null -> Optional.of(synced(journal, ending));
            default -> Optional.empty();
        };
    }

    private Optional<HandlerOutcome> leaveOpen(JournalAttempt attempt, HandlerOutcome ending) {
        return claim.settle(attempt, Optional.empty()).orElse(null) instanceof Answer.Superseded
                ? Optional.empty()
                : Optional.of(ending);
    }

    /** An answer that is not kept may be given only if a resend would find all of it in the journal. */
    private static HandlerOutcome synced(Journal journal, HandlerOutcome ending) {
        try {
            journal.sync();
            return ending;
        } catch (TidemarkException e) {
            return new HandlerOutcome.Refused(ErrorType.OUTCOME_UNKNOWN
                    .failure("the answer could not be recorded; send the request again with the same key")
                    .causedBy(e.failure()));
        }
    }

    private void pause() {
        if (waited.elapsed().compareTo(PATIENCE) > 0) {
            throw ErrorType.OUTCOME_UNKNOWN.exception(
                    "another request with this [Idempotency-Key] is still running, or was"
                            + " cut short; it is safe to send this one again with the same key");
        }
        long millis = Math.clamp(waited.elapsed().toMillis() / 4, SHORTEST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS);
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(millis));
    }

    private static boolean isNotApplied(int status) {
        return status == ErrorType.ES_REJECTED_EXECUTION.status() || status == ErrorType.UNAVAILABLE_SHARDS.status();
    }

    private static boolean isFinal(int status) {
        return !isNotApplied(status) && status != ErrorType.OUTCOME_UNKNOWN.status();
    }
}
