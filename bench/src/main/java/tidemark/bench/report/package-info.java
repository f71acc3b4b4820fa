/** Shows results as a table and as a chart. Talks to no server. */
@NullMarked
package tidemark.bench.report;

import org.jspecify.annotations.NullMarked;
