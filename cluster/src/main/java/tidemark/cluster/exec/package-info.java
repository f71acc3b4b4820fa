/** Runs Redis commands on documents, alone or in MULTI/EXEC, by turning them into transactions. */
@NullMarked
package tidemark.cluster.exec;

import org.jspecify.annotations.NullMarked;
