package tidemark.search.query;

import java.util.List;
import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;

/**
 * The {@code inner_hits} of a {@code nested} query, which asks that each hit include the nested objects that matched.
 *
 * @param name the name of the inner hits in the response
 * @param query matches those objects, in all documents
 * @param options the {@code inner_hits} object, which the fetch phase reads
 * @param children the inner hits of the {@code nested} queries inside this one
 */
public record InnerHitsRequest(
        String name, String path, Query query, JsonCursor options, List<InnerHitsRequest> children) {}
