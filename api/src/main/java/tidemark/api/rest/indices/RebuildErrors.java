package tidemark.api.rest.indices;

import tidemark.core.access.Caller;
import tidemark.core.access.IndexPrivilege;
import tidemark.core.error.Failure;

/** Shows why a remap or a move failed. Managing an index gives no right to see the id of a document that was at fault. */
final class RebuildErrors {
    private RebuildErrors() {}

    static Failure shownTo(Caller caller, String index, Failure failure) {
        Object id = failure.details().get("id");
        if (id == null) {
            return failure;
        }
        return caller.has(IndexPrivilege.READ, index)
                ? new Failure(failure.type(), failure.status(), failure.reason() + "; the id is [" + id + "]")
                        .with("id", id)
                : new Failure(
                        failure.type(),
                        failure.status(),
                        failure.reason() + "; the id is shown to callers with the [read] privilege");
    }
}
