package tidemark.core.transaction;

import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.log.Answer;

/** What came back for a {@link PartitionRequest}. */
public sealed interface PartitionResponse {

    record Answered(Answer answer) implements PartitionResponse {}

    /**
     * No answer arrived. The command will never be applied, unless the failure is an {@code outcome_unknown_exception}.
     */
    record Lost(Failure failure) implements PartitionResponse {}

    static PartitionResponse of(Answer answer) {
        return switch (answer) {
            case Answer.Late() -> new Lost(ErrorType.UNAVAILABLE_SHARDS.failure("a command reached the log too late"));
            case Answer.Superseded() ->
                new Lost(ErrorType.UNAVAILABLE_SHARDS.failure("a later attempt has taken over"));
            default -> new Answered(answer);
        };
    }
}
