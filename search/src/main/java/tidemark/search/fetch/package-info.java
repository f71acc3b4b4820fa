/** Turns the documents that made the page into hits: source, fields, highlights and inner hits. May use fields, queries, highlighting and sorts, but not aggregations. */
@NullMarked
package tidemark.search.fetch;

import org.jspecify.annotations.NullMarked;
