package tidemark.api.write;

import org.jspecify.annotations.Nullable;
import tidemark.core.write.Action;
import tidemark.core.write.Expectation;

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
        Action action,
        Expectation expectation,
        boolean requireAlias) {}
