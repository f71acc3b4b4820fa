/** Honours the {@code Idempotency-Key} header: lets a request take effect once, and gives resends its answer. Reaches shards only through their interfaces. */
@NullMarked
package tidemark.api.idempotency;

import org.jspecify.annotations.NullMarked;
