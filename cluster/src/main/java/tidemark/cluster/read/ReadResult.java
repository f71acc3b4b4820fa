package tidemark.cluster.read;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.write.StoredDocument;

/** The result of a read: the concrete index, the document if it exists, and the stored fields that were asked for. */
public record ReadResult(
        IndexMetadata index, String id, Optional<StoredDocument> document, Map<String, List<Object>> storedFields) {}
