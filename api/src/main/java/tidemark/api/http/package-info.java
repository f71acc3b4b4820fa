/**
 * HTTP as Elasticsearch's clients speak it: finds a request's route, checks and reads it, and sends the reply.
 *
 * <p>The only package that may use Javalin and Jetty. It knows no particular route.
 */
@NullMarked
package tidemark.api.http;

import org.jspecify.annotations.NullMarked;
