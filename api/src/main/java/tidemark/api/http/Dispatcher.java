package tidemark.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.error.ErrorType;
import tidemark.core.error.SpellingHints;
import tidemark.core.error.TidemarkException;
import tidemark.core.memory.MemoryBudget;
import tidemark.core.memory.SlowClients;

/** Takes each request from its first check to its last byte. */
final class Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    /** For clients that cannot send a body with GET. */
    private static final List<String> BODY_IN_QUERY = List.of("source", "source_content_type");

    /** The socket copies each write to memory outside the heap, so a large reply goes in pieces. */
    private static final int WRITE_BYTES = 256 * 1024;

    /** For the stack of its thread, and what Jetty and the route make of a short head. */
    private static final int HEAP_PER_REQUEST = 16 * 1024;

    private final Router router;
    private final BrowserGuard guard;
    private final AccessCheck gate;
    private final MemoryBudget budget;
    private final WorkerPool workers;
    private final Consumer<RequestSummary> observer;

    Dispatcher(
            Router router,
            BrowserGuard guard,
            AccessCheck gate,
            MemoryBudget budget,
            WorkerPool workers,
            Consumer<RequestSummary> observer) {
        this.workers = workers;
        this.router = router;
        this.guard = guard;
        this.gate = gate;
        this.budget = budget;
        this.observer = observer;
    }

    @SuppressWarnings("try") // The wait only has to end.
    void serve(HttpServletRequest http, HttpServletResponse response) {
        try (MemoryBudget.Reservation share = budget.newReservation()) {
            Reply reply = answerAndReport(http, response, share);
            if (reply.status() == 405) {
                response.setHeader("Allow", Joiner.on(',').join(router.methodsAt(http.getRequestURI())));
            }
            if (reply.status() == AccessCheck.UNAUTHORIZED) {
                gate.challenges().forEach(challenge -> response.addHeader("WWW-Authenticate", challenge));
            }
            share.resize(HEAP_PER_REQUEST + reply.body().length);
            try (SlowClients.Wait wait = share.awaitClient(BodyReader.socketOf(http)::close)) {
                send(reply, response);
            }
        } catch (IOException e) {
            LOG.debug("The client of {} {} went away", http.getMethod(), http.getRequestURI(), e);
        }
    }

    /** Once this returns, nothing holds the request's body. */
    private Reply answerAndReport(HttpServletRequest http, HttpServletResponse response, MemoryBudget.Reservation share)
            throws IOException {
        RequestSummary exchange = new RequestSummary(http);
        Reply reply = answer(http, response, share, exchange);
        exchange.answered(reply.status());
        observer.accept(exchange);
        return reply;
    }

    private Reply answer(
            HttpServletRequest http, HttpServletResponse response, MemoryBudget.Reservation share, RequestSummary exchange)
            throws IOException {
        AccessCheck.Pass pass;
        try {
            guard.check(http, () -> isOpen(http));
            pass = gate.admit(
                    Optional.ofNullable(http.getHeader("Authorization")), http.getRequestURI(), () -> isOpen(http));
        } catch (TidemarkException refusal) {
            // The body stays unread: waiting for it would let a stranger hold a thread.
            response.setHeader("Connection", "close");
            return Reply.error(refusal.failure());
        }
        BodyReader body = new BodyReader(http, budget);
        ReplyStyle style = ReplyStyle.PLAIN;
        try {
            Params params = Params.parse(http.getQueryString());
            style = ReplyStyle.of(params);
            Router.Match match = router.match(http.getMethod(), MetricsPath.resolve(http));
            exchange.matched(match);
            pass.check(match.route());
            checkParams(match, params, http.getRequestURI());
            ReplyStyle wanted = style;
            share.grow(HEAP_PER_REQUEST);
            // The body arrives on this virtual thread, so that slow uploads cannot use up the workers.
            byte[] received = body.receive(share);
            Supplier<Reply> work = () -> {
                byte[] bytes = checkBody(match, params, body.decode(received, share), http.getRequestURI());
                exchange.read(bytes);
                try (DisconnectProbe client = new DisconnectProbe(http, response)) {
                    Request request = new Request(
                            match.method(), match.pathParams(), params, http::getHeader, bytes, client, share);
                    return wanted.apply(match.route().handler().handle(request));
                }
            };
            return body.isSmall() && match.route().isBrief().test(params) ? work.get() : workers.run(work);
        } catch (TidemarkException refusal) {
            share.resize(HEAP_PER_REQUEST);
            body.discardRest();
            return style.error(refusal.failure(), refusal);
        } catch (RuntimeException | StackOverflowError fault) {
            LOG.error("Failed to answer {} {}", http.getMethod(), http.getRequestURI(), fault);
            return style.error(ErrorType.ILLEGAL_STATE.failure("internal error: " + fault), fault);
        }
    }

    /** Never with a body, since waiting for it would let a stranger hold a thread. */
    private boolean isOpen(HttpServletRequest http) {
        try {
            return !BodyReader.isAnnounced(http)
                    && router.match(http.getMethod(), http.getRequestURI())
                                    .route()
                                    .audience()
                            == Route.Audience.ANYONE;
        } catch (TidemarkException noSuchRoute) {
            return false;
        }
    }

    private static void checkParams(Router.Match match, Params params, String path) {
        Route route = match.route();
        boolean mayCarryBody = match.method() == HttpMethod.GET && route.body() != Route.Body.NONE;
        for (String name : params.names()) {
            if (!route.params().contains(name)
                    && !ReplyStyle.PARAMS.contains(name)
                    && !(mayCarryBody && BODY_IN_QUERY.contains(name))) {
                List<String> known = ImmutableList.<String>builder()
                        .addAll(route.params())
                        .addAll(ReplyStyle.PARAMS)
                        .build();
                throw ErrorType.ILLEGAL_ARGUMENT.exception("request [" + path + "] contains unrecognized parameter: ["
                        + name + "]" + SpellingHints.hint(name, known));
            }
        }
        String format = params.string("format", "json");
        if (!format.equalsIgnoreCase("json") && !route.params().contains("format")) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("format [" + format + "] is not supported: replies are [json]");
        }
    }

    private static byte[] checkBody(Router.Match match, Params params, byte[] sent, String path) {
        byte[] body = ByteOrderMark.strip(sent);
        if (params.hasAny(BODY_IN_QUERY)) {
            if (sent.length > 0) {
                throw ErrorType.ILLEGAL_ARGUMENT.exception(
                        "a request takes a body or the [source] parameter, not both");
            }
            BodyReader.requireJson(params.string("source_content_type", "application/json"));
            body = params.string("source", "").getBytes(UTF_8);
        }
        if (body.length > 0 && match.route().body() == Route.Body.NONE) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "request [" + match.method() + " " + path + "] does not support having a body");
        }
        if (body.length == 0 && match.route().body() == Route.Body.REQUIRED) {
            throw ErrorType.PARSE.exception("request body is required");
        }
        return body;
    }

    private static void send(Reply reply, HttpServletResponse response) throws IOException {
        byte[] body = reply.body();
        response.setStatus(reply.status());
        // The official clients refuse to talk to a server that lacks this header.
        response.setHeader("X-Elastic-Product", "Elasticsearch");
        response.setContentType(reply.kind().contentType());
        reply.kind().headers().forEach(response::setHeader);
        response.setContentLength(body.length);
        for (int sent = 0; sent < body.length; sent += WRITE_BYTES) {
            response.getOutputStream().write(body, sent, Math.min(WRITE_BYTES, body.length - sent));
        }
    }
}
