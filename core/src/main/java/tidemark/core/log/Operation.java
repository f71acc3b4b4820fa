package tidemark.core.log;

import org.jspecify.annotations.Nullable;
import tidemark.core.write.Action;
import tidemark.core.write.Expectation;

/**
 * A write to one document.
 *
 * @param definitionVersion the version of the index that the writer saw, and that a put's source was checked against
 */
public record Operation(
        DocumentKey key, long definitionVersion, @Nullable String routing, Action action, Expectation expectation) {}
