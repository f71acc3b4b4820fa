/**
 * Makes retried writes and transactions apply exactly once. Each partition records their results in a journal, and a
 * later attempt reads those results instead of applying the work again.
 */
@NullMarked
package tidemark.cluster.journal;

import org.jspecify.annotations.NullMarked;
