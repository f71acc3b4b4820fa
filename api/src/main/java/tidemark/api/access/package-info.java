/**
 * Where a node listens and whom it lets in, for REST and Redis alike.
 *
 * <p>May use only the JDK and Guava. Everything here is immutable, and no {@code toString} shows a secret.
 */
@NullMarked
package tidemark.api.access;

import org.jspecify.annotations.NullMarked;
