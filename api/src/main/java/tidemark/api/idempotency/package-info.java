/** Implements the {@code Idempotency-Key} header: a request takes effect once, and every resend gets the same reply. */
@NullMarked
package tidemark.api.idempotency;

import org.jspecify.annotations.NullMarked;
