package tidemark.cluster.exec;

import org.jspecify.annotations.Nullable;
import tidemark.core.log.DocumentKey;

/**
 * A Redis WATCH on a document: it holds while the document has not changed since {@link ExecService#watch}.
 *
 * @param key where the document lived; null if its index did not exist
 * @param seqNo the number that the next write to its shard was to get
 */
public record DocumentWatch(DocumentName name, @Nullable DocumentKey key, long seqNo) {}
