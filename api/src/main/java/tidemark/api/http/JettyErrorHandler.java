package tidemark.api.http;

import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import tidemark.core.error.ErrorType;

/** Renders Jetty's own errors, such as for malformed HTTP or during a stop, as Elasticsearch error bodies. */
final class JettyErrorHandler implements Request.Handler {

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        ErrorType type = status == 503
                ? ErrorType.UNAVAILABLE_SHARDS
                : status == 500 ? ErrorType.ILLEGAL_STATE : ErrorType.ILLEGAL_ARGUMENT;
        String reason = "cannot serve the HTTP request: " + request.getAttribute(ErrorHandler.ERROR_MESSAGE);
        Reply reply = Reply.error(type.failure(reason).withStatus(status));
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, reply.kind().contentType());
        response.write(true, ByteBuffer.wrap(reply.body()), callback);
        return true;
    }
}
