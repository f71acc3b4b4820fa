/** The routes that manage indices, mappings, settings, aliases and templates. They parse, call and render; the rules are the catalog's. */
@NullMarked
package tidemark.api.rest.indices;

import org.jspecify.annotations.NullMarked;
