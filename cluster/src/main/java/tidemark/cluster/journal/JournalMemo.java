package tidemark.cluster.journal;

import java.util.List;
import java.util.UUID;

/** What goes into a journal beside a command's answer, so that a later attempt can make receipts of the two. */
sealed interface JournalMemo {

    /** One for each verdict of the answer. */
    record Writes(List<Write> writes) implements JournalMemo {}

    /** All the steps of a transaction. Each partition's answer has the results of those that lie on it. */
    record Steps(long number, List<Step> steps) implements JournalMemo {}

    /** Failures that no partition's answer holds. */
    record Refusals(List<Refusal> refusals) implements JournalMemo {}

    record Write(long number, String index, String id) {}

    record Step(int partition, String index, UUID indexId, String id) {}

    record Refusal(long number, RecordedResult receipt) {}
}
