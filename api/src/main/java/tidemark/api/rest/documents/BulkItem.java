package tidemark.api.rest.documents;

import tidemark.api.operation.ParsedWrite;
import tidemark.api.operation.WriteVerb;
import tidemark.cluster.write.WriteResult;

/** One item of a bulk, after parsing. */
sealed interface BulkItem {

    WriteVerb verb();

    record Ready(WriteVerb verb, ParsedWrite write) implements BulkItem {}

    /** An item with a valid action line but invalid content. It fails without affecting the other items. */
    record Refused(WriteVerb verb, WriteResult result) implements BulkItem {}
}
