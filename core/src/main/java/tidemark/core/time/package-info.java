/** Date formats and date math in Elasticsearch's notation. Reads no clock: the caller says what "now" is. */
@NullMarked
package tidemark.core.time;

import org.jspecify.annotations.NullMarked;
