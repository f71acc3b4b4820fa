package tidemark.api.events;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tidemark.api.http.Reply;
import tidemark.api.rest.documents.ParsedOperation;
import tidemark.cluster.write.WriteRequest;

/**
 * A record of the writes topic, as it was understood.
 *
 * @param requestId as JSON, or null if the event has none
 */
record Event(long offset, byte @Nullable [] key, @Nullable String requestId, Ask ask) {

    sealed interface Ask {}

    record Write(ParsedOperation asked, WriteRequest request) implements Ask {}

    /** A get or a check that came alone. */
    record Read(ParsedOperation asked) implements Ask {}

    record Transaction(List<ParsedOperation> asked) implements Ask {}

    /** Its bytes alone decide its answer. */
    record Unreadable(Reply reply) implements Ask {}
}
