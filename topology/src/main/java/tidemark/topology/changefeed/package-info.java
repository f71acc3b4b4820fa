/**
 * Publishes document changes to the changes topic, for the indices that ask for it.
 */
@NullMarked
package tidemark.topology.changefeed;

import org.jspecify.annotations.NullMarked;
