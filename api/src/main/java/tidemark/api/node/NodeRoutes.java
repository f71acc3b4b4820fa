package tidemark.api.node;

import static tidemark.api.http.HttpMethod.GET;
import static tidemark.api.http.HttpMethod.POST;

import com.google.common.primitives.Bytes;
import java.util.List;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.cluster.transport.LocalServices;
import tidemark.cluster.transport.NodeTrust;

/**
 * The routes under {@code /_node/}. One returns the challenge that a calling node must sign, and the other serves its
 * calls.
 */
public record NodeRoutes(LocalServices services, NodeTrust trust) {
    public List<Route> routes() {
        return List.of(
                Route.on(GET)
                        .at(LocalServices.CHALLENGE_PATH)
                        .forAnyone()
                        .briefWithout(List.of())
                        .to(request -> new Reply(200, Reply.Kind.BETWEEN_NODES, trust.challenge())),
                Route.on(POST)
                        .at(LocalServices.PATH + "{operation}")
                        .forNodes()
                        .requiredBody()
                        .to(this::serve));
    }

    private Reply serve(Request request) {
        byte[] answer = services.serve(request.path("operation"), request.body(), request.clientGone());
        byte[] receipt = trust.receiptFor(request.header("Authorization").orElse(""));
        return new Reply(200, Reply.Kind.BETWEEN_NODES, Bytes.concat(receipt, answer));
    }
}
