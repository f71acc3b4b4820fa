/** The sample listings of {@code tidemark demo}, and the client that loads them. */
@NullMarked
package tidemark.cli.demo;

import org.jspecify.annotations.NullMarked;
