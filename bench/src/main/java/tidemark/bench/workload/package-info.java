/** Defines the workloads, and runs their rounds. Each creates its own indices, and checks the answers that it times. */
@NullMarked
package tidemark.bench.workload;

import org.jspecify.annotations.NullMarked;
