/** The routes that manage indices, mappings, settings, aliases and templates. The catalog's classes hold the rules. */
@NullMarked
package tidemark.api.rest.indices;

import org.jspecify.annotations.NullMarked;
