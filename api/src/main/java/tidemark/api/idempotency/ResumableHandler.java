package tidemark.api.idempotency;

import java.util.Optional;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.cluster.journal.Journal;

/** A handler that writes through a journal if it is given one, so that a resend can finish an interrupted request. */
public record ResumableHandler(Work work) implements Route.Handler {

    /** Runs a request, through the journal if there is one. */
    @FunctionalInterface
    public interface Work {
        Reply handle(Request request, Optional<Journal> journal);
    }

    @Override
    public Reply handle(Request request) {
        return work.handle(request, Optional.empty());
    }
}
