package tidemark.api.rest.documents;

import tidemark.api.http.Request;
import tidemark.api.operation.DocumentView;
import tidemark.api.operation.OperationOptions;
import tidemark.api.operation.WriteConditionParser;
import tidemark.cluster.read.ReadRequest;
import tidemark.cluster.read.ReadResult;
import tidemark.core.json.JsonCursor;

/** The steps that a single read and each read of a multi-get share. */
final class DocumentReads {
    /** A source is held as it was read, in the reply's growing buffer, and in the finished reply. */
    private static final int HEAP_PER_SOURCE_BYTE = 4;

    private DocumentReads() {}

    static ReadRequest request(String target, String id, OperationOptions options, DocumentView view) {
        // A read needs an exact version match whatever the version type, so the type is only validated.
        WriteConditionParser.versionType(options);
        Long version = options.optional("version").map(JsonCursor::longValue).orElse(null);
        return new ReadRequest(target, id, options.routing(), version, view.storedFields());
    }

    /** Reserves memory for sending the document, and returns the size of its source. */
    static int reserveReply(Request request, ReadResult result) {
        int size = result.document().map(found -> found.source().size()).orElse(0);
        request.reserve((long) size * HEAP_PER_SOURCE_BYTE);
        return size;
    }
}
