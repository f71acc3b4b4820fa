package tidemark.api.idempotency;

import java.util.Optional;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.cluster.journal.Journal;

/** A handler that writes through a journal if it is given one, so that a resend can finish an interrupted request. */
@FunctionalInterface
public interface ResumableHandler extends Route.Handler {

    Reply handle(Request request, Optional<Journal> journal);

    @Override
    default Reply handle(Request request) {
        return handle(request, Optional.empty());
    }

    /** Returns its argument. This lets a lambda be passed as a resumable handler where a plain handler is expected. */
    static Route.Handler resumable(ResumableHandler handler) {
        return handler;
    }
}
