/**
 * The nodes of a cluster, their status and the cluster clock. The cluster module gathers this data and routes by it.
 */
@NullMarked
package tidemark.core.cluster;

import org.jspecify.annotations.NullMarked;
