package tidemark.api.operation;

import tidemark.cluster.write.WriteRequest;
import tidemark.core.json.SourceFilter;

/**
 * One parsed write.
 *
 * @param returned the filter for the document that the reply to an update includes
 */
public record ParsedWrite(WriteRequest request, SourceFilter returned) {}
