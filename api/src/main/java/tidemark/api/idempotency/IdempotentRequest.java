package tidemark.api.idempotency;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Optional;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.cluster.WriteServices;
import tidemark.cluster.journal.Journal;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Answer;
import tidemark.core.log.JournalAttempt;

/**
 * Answers one request that carries an idempotency key. If another request with the same key is running, this one waits
 * for its reply.
 *
 * <p>With a {@link ResumableHandler}, it waits only briefly and then takes over, because the other request's node may
 * have died. Any other handler cannot tell how far the first request got, so it never runs a second time. Only one
 * thread may use an instance.
 */
final class IdempotentRequest {
    private static final Duration TAKEOVER_DELAY = Duration.ofSeconds(1);
    private static final Duration WAIT_TIMEOUT = Duration.ofSeconds(30);
    private static final long SHORTEST_PAUSE_MILLIS = 5;
    private static final long LONGEST_PAUSE_MILLIS = 500;

    /** A larger reply is not stored. A resend rebuilds it from the journal. */
    private static final int MAX_KEPT_BYTES = 3 << 20;

    private final WriteServices services;
    private final IdempotencyClaim claim;
    private final Route.Handler handler;
    private final Request request;
    private final Stopwatch waited = Stopwatch.createStarted();

    /** Each request takes over at most once. Otherwise two could take over from each other for ever. */
    private boolean mayTakeOver;

    IdempotentRequest(WriteServices services, IdempotencyClaim claim, Route.Handler handler, Request request) {
        this.services = services;
        this.claim = claim;
        this.handler = handler;
        this.request = request;
        this.mayTakeOver = handler instanceof ResumableHandler;
    }

    HandlerOutcome.Replied answer() {
        while (true) {
            switch (claim.make(mayTakeOver && waited.elapsed().compareTo(TAKEOVER_DELAY) >= 0)) {
                case Answer.Replied(byte[] kept) -> {
                    return HandlerOutcome.decode(kept).replay();
                }
                case Answer.KeyTaken() ->
                    throw ErrorType.IDEMPOTENCY_KEY_REUSED.exception(
                            "this [Idempotency-Key] has been used for a request with another method, path, parameters or body");
                case Answer.RightsLost() ->
                    throw request.caller()
                            .refusal(
                                    "an earlier request with this [Idempotency-Key] may have been applied, but a privilege has been removed or changed since");
                case Answer.Granted(JournalAttempt attempt) -> {
                    Optional<HandlerOutcome> outcome = handler instanceof ResumableHandler resumable
                            ? resume(resumable, attempt)
                            : Optional.of(runOnce(attempt));
                    if (outcome.isPresent()) {
                        return outcome.get().replay();
                    }
                    mayTakeOver = false;
                    waited.reset().start();
                }
                default -> pause();
            }
        }
    }

    private HandlerOutcome runOnce(JournalAttempt attempt) {
        HandlerOutcome outcome = HandlerOutcome.of(() -> handler.handle(request));
        Optional<byte[]> kept = isNotApplied(outcome.status()) ? Optional.empty() : Optional.of(outcome.encode());
        // If this command is lost, the attempt appears to be running for ever. That is safe, because it is never run
        // again.
        Optional<Answer> unused = claim.settle(attempt, kept);
        return outcome;
    }

    /**
     * Runs the handler through the journal. Returns empty if another request has taken over and will produce the reply.
     */
    private Optional<HandlerOutcome> resume(ResumableHandler resumable, JournalAttempt attempt) {
        Journal journal;
        try {
            journal = Journal.open(services, attempt, 0, claim.partitions().count(), IdempotentRequest::isFinal);
        } catch (TidemarkException e) {
            return leaveOpen(attempt, new HandlerOutcome.Refused(e.failure()));
        }
        HandlerOutcome outcome = HandlerOutcome.of(() -> resumable.work().handle(request, Optional.of(journal)));
        if (journal.firstUndecided().isPresent()) {
            return leaveOpen(attempt, outcome);
        }
        if (!isFinal(outcome.status())) {
            // The status does not tell an unknown outcome from a pipeline's refusal, which a resend must get again.
            return leaveOpen(attempt, synced(journal, outcome));
        }
        byte[] kept = outcome.encode();
        if (kept.length > MAX_KEPT_BYTES) {
            return leaveOpen(attempt, synced(journal, outcome));
        }
        return switch (claim.settle(attempt, Optional.of(kept)).orElse(null)) {
            case Answer.Applied() -> Optional.of(outcome);
            case null -> Optional.of(synced(journal, outcome));
            default -> Optional.empty();
        };
    }

    private Optional<HandlerOutcome> leaveOpen(JournalAttempt attempt, HandlerOutcome outcome) {
        return claim.settle(attempt, Optional.empty()).orElse(null) instanceof Answer.Superseded
                ? Optional.empty()
                : Optional.of(outcome);
    }

    /**
     * Syncs the journal. A reply that is not stored may be sent only if a resend could rebuild all of it from the
     * journal.
     */
    private static HandlerOutcome synced(Journal journal, HandlerOutcome outcome) {
        try {
            journal.sync();
            return outcome;
        } catch (TidemarkException e) {
            return new HandlerOutcome.Refused(ErrorType.OUTCOME_UNKNOWN
                    .failure("the answer could not be recorded; send the request again with the same key")
                    .causedBy(e.failure()));
        }
    }

    private void pause() {
        if (waited.elapsed().compareTo(WAIT_TIMEOUT) > 0) {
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

    private static boolean isFinal(Failure failure) {
        return isFinal(failure.status()) || failure.is(ErrorType.FAIL_PROCESSOR);
    }

    private static boolean isFinal(int status) {
        return !isNotApplied(status) && status != ErrorType.OUTCOME_UNKNOWN.status();
    }
}
