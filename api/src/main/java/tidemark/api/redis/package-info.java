/**
 * The Redis front door: connections, their transactions, and the commands that need no key. What a command on keys does
 * is decided by the owner of their partition. May use the vocabulary, the write services and sockets.
 */
@NullMarked
package tidemark.api.redis;

import org.jspecify.annotations.NullMarked;
