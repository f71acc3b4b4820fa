package tidemark.core.write;

import org.jspecify.annotations.Nullable;
import tidemark.core.error.Failure;
import tidemark.core.json.Source;

/** The final result of one write, as opposed to a {@link Verdict} that asks for a retry. */
public sealed interface WriteOutcome extends Verdict {

    enum Result {
        CREATED,
        UPDATED,
        DELETED,
        NOT_FOUND,
        NOOP
    }

    /**
     * The write went through.
     *
     * @param revision null only for a scripted upsert that chose to create nothing
     * @param source the resulting document, if an update asked for it
     */
    record Done(
            Result result,
            @Nullable Revision revision,
            @Nullable Source source) implements WriteOutcome {}

    /** The write was not applied, unless the failure is an {@code outcome_unknown_exception}. */
    record Failed(Failure failure) implements WriteOutcome {}
}
