package tidemark.api.rest.documents;

import tidemark.cluster.write.WriteRequest;
import tidemark.core.json.SourceFilter;

/**
 * One write as a client asked for it.
 *
 * @param returned what the reply to an update shows of the resulting document
 */
record ParsedWrite(WriteRequest request, SourceFilter returned) {}
