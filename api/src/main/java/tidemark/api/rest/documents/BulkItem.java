package tidemark.api.rest.documents;

import tidemark.cluster.write.WriteResult;

/** One item of a bulk, after parsing. */
sealed interface BulkItem {

    WriteVerb verb();

    record Ready(WriteVerb verb, ParsedWrite write) implements BulkItem {}

    /** Well framed but invalid, so it fails alone. */
    record Refused(WriteVerb verb, WriteResult result) implements BulkItem {}
}
