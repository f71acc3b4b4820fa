package tidemark.api.idempotency;

import java.util.Optional;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.cluster.journal.Journal;

/** A handler whose writes go through a journal if it is given one, so that a resend can finish what was cut short. */
@FunctionalInterface
public interface ResumableHandler extends Route.Handler {

    Reply handle(Request request, Optional<Journal> journal);

    @Override
    default Reply handle(Request request) {
        return handle(request, Optional.empty());
    }

    /** Gives a lambda its type. */
    static Route.Handler resumable(ResumableHandler handler) {
        return handler;
    }
}
