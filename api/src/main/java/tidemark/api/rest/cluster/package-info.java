/** The routes by which a client learns who the server is and whether it is well. Changes nothing. */
@NullMarked
package tidemark.api.rest.cluster;

import org.jspecify.annotations.NullMarked;
