/** The Redis protocol on a stream, in versions 2 and 3. Knows no command. */
@NullMarked
package tidemark.api.redis.wire;

import org.jspecify.annotations.NullMarked;
