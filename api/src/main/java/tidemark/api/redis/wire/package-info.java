/** Reads and writes RESP2 and RESP3, the wire formats of Redis. This package knows no particular command. */
@NullMarked
package tidemark.api.redis.wire;

import org.jspecify.annotations.NullMarked;
