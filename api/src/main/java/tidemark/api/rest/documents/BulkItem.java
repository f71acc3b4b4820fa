package tidemark.api.rest.documents;

import tidemark.cluster.write.WriteResult;

/** One item of a bulk, after parsing. */
sealed interface BulkItem {

    Verb verb();

    record Ready(Verb verb, Write write) implements BulkItem {}

    /** Well framed but invalid, so it fails alone. */
    record Refused(Verb verb, WriteResult result) implements BulkItem {}
}
