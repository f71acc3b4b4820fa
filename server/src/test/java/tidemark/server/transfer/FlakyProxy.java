package tidemark.server.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.concurrent.atomic.AtomicInteger;
import tidemark.server.Rest;

/** A proxy in front of a node that spoils the replies to bulks after the node has applied them. */
final class FlakyProxy implements AutoCloseable {
    private final HttpServer server;
    private final Rest node;
    private final AtomicInteger bulks = new AtomicInteger();

    FlakyProxy(Rest node) throws IOException {
        this.node = node;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::relay);
        server.start();
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    int bulks() {
        return bulks.get();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void relay(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().toString();
            byte[] sent = exchange.getRequestBody().readAllBytes();
            Rest.Response answer = node.send(exchange.getRequestMethod(), path, BodyPublishers.ofByteArray(sent));
            int turn = path.contains("/_bulk") ? bulks.incrementAndGet() : 0;
            if (turn == 1) {
                return;
            }
            String text = turn == 2
                    ? answer.text()
                            .replaceFirst("\\{\"status\":20\\d}", "{\"status\":429,\"error\":{\"reason\":\"busy\"}}")
                    : answer.text();
            byte[] body = text.getBytes(UTF_8);
            exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
