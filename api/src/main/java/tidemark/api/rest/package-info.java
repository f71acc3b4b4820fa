/**
 * The REST API. Each subpackage is a group of routes, which only parse a request, call a service and render the reply.
 */
@NullMarked
package tidemark.api.rest;

import org.jspecify.annotations.NullMarked;
