/**
 * The HTTP server: it finds a request's route, checks and reads the request, and sends the reply.
 *
 * <p>This is the only package that may use Javalin and Jetty. It knows no particular route.
 */
@NullMarked
package tidemark.api.http;

import org.jspecify.annotations.NullMarked;
