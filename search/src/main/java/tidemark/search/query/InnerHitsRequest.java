package tidemark.search.query;

import java.util.List;
import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;

/**
 * The wish of a {@code nested} query that each hit come with the nested objects that matched.
 *
 * @param name what they are listed under
 * @param query matches those objects, in all documents
 * @param options the {@code inner_hits} object, which the fetch phase reads
 * @param children the same for the {@code nested} queries inside this one
 */
public record InnerHitsRequest(
        String name, String path, Query query, JsonCursor options, List<InnerHitsRequest> children) {}
