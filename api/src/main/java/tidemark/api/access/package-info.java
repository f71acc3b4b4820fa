/**
 * Describes where a node listens, for both REST and Redis.
 *
 * <p>This package may use only the JDK and Guava.
 */
@NullMarked
package tidemark.api.access;

import org.jspecify.annotations.NullMarked;
