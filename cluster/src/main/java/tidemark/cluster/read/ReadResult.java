package tidemark.cluster.read;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.write.StoredDocument;

/** The index that a read went to, and the document with the stored fields asked for, if it is there. */
public record ReadResult(
        IndexMetadata index, String id, Optional<StoredDocument> document, Map<String, List<Object>> storedFields) {}
