/** The REST API. Each subpackage is a group of routes that only parse, call a service and render. */
@NullMarked
package tidemark.api.rest;

import org.jspecify.annotations.NullMarked;
