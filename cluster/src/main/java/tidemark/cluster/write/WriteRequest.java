package tidemark.cluster.write;

import org.jspecify.annotations.Nullable;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteCondition;

/**
 * A write as a client asks for it.
 *
 * @param target the name of an index or an alias
 * @param id null to have one generated
 */
public record WriteRequest(
        String target,
        @Nullable String id,
        @Nullable String routing,
        WriteAction action,
        WriteCondition condition,
        boolean requireAlias) {}
