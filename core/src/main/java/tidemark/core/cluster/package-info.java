/** The nodes of a cluster and what each is doing, as plain data. */
@NullMarked
package tidemark.core.cluster;

import org.jspecify.annotations.NullMarked;
