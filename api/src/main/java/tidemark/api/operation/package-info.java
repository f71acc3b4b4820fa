/**
 * Parses operations on documents (index, create, update, delete, get and check) from JSON, and renders their results. REST
 * and Kafka events both use this package, so they accept the same operations and give the same replies.
 */
@NullMarked
package tidemark.api.operation;

import org.jspecify.annotations.NullMarked;
