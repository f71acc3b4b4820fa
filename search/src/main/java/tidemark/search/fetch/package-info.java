/**
 * The fetch phase, which turns the documents of a page into hits with source, fields, highlights and inner hits. This
 * package may use fields, queries, highlighting and sorts, but not aggregations.
 */
@NullMarked
package tidemark.search.fetch;

import org.jspecify.annotations.NullMarked;
