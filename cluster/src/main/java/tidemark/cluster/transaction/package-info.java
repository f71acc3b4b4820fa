/**
 * Runs transactions over several documents: routes their operations, drives the commit protocol, and retries attempts
 * that did not commit.
 */
@NullMarked
package tidemark.cluster.transaction;

import org.jspecify.annotations.NullMarked;
