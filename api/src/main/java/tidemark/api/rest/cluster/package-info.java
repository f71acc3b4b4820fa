/** The routes for the cluster as a whole: its version, nodes, health, state and settings. */
@NullMarked
package tidemark.api.rest.cluster;

import org.jspecify.annotations.NullMarked;
