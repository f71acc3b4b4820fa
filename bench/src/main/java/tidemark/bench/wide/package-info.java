/** Runs the wide benchmark, whose operations are request templates in this package's resources. */
@NullMarked
package tidemark.bench.wide;

import org.jspecify.annotations.NullMarked;
