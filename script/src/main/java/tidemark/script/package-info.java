/**
 * Compiles and runs update scripts, written in the part of Painless that updates use.
 *
 * <p>A script is replayed after a crash, so its result and the text of its errors depend on its input alone. Nothing
 * here or below may use a clock, randomness, the default locale, identity hashes, hash order, reflection or the
 * message of a JDK exception.
 */
@NullMarked
package tidemark.script;

import org.jspecify.annotations.NullMarked;
