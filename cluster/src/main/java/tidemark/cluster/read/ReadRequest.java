package tidemark.cluster.read;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names one document to read.
 *
 * @param target an index, or an alias of one index
 * @param version the version that the document must have, if it exists
 * @param storedFields patterns of the fields whose stored values are wanted
 */
public record ReadRequest(
        String target,
        String id,
        @Nullable String routing,
        @Nullable Long version,
        List<String> storedFields) {}
