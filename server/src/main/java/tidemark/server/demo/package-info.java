/** Loads sample listings into a running node and prints what to try. It is a client: it speaks only HTTP. */
@NullMarked
package tidemark.server.demo;

import org.jspecify.annotations.NullMarked;
