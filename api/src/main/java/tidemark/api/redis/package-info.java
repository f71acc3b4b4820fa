/**
 * The Redis protocol: connections, their transactions, and the commands that use no key. Commands on keys are sent to
 * the owner of the keys' partition, which runs them.
 */
@NullMarked
package tidemark.api.redis;

import org.jspecify.annotations.NullMarked;
