/**
 * Compiles and runs update scripts, written in a subset of Painless. The topology module runs them inside the state
 * machine, and the cluster module runs them for jobs such as reindex. May use only the core module.
 *
 * <p>A script is replayed after a crash, so its result and the text of its errors must depend on its input alone.
 * Nothing in this module may use a clock, randomness, the default locale, identity hashes, hash order, reflection or
 * the message of a JDK exception.
 */
@NullMarked
package tidemark.script;

import org.jspecify.annotations.NullMarked;
