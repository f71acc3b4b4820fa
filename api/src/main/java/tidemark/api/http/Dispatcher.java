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

/** Handles each HTTP request: checks access, finds the route, reads the body, runs the handler and sends the reply. */
final class Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    /** These parameters carry the body for clients that cannot send one with GET. */
    private static final List<String> BODY_IN_QUERY = List.of("source", "source_content_type");

    /** The socket copies each write to memory outside the heap, so a large reply goes in pieces. */
    private static final int WRITE_BYTES = 256 * 1024;

    /** This covers a request's thread stack, and the objects that Jetty and the route create from a short head. */
    private static final int HEAP_PER_REQUEST = 16 * 1024;

    private final Router router;
    private final BrowserGuard guard;
    private final AccessCheck accessCheck;
    private final MemoryBudget budget;
    private final WorkerPool workers;
    private final Consumer<RequestSummary> observer;

    Dispatcher(
            Router router,
            BrowserGuard guard,
            AccessCheck accessCheck,
            MemoryBudget budget,
            WorkerPool workers,
            Consumer<RequestSummary> observer) {
        this.workers = workers;
        this.router = router;
        this.guard = guard;
        this.accessCheck = accessCheck;
        this.budget = budget;
        this.observer = observer;
    }

    @SuppressWarnings("try") // The wait only has to end.
    void serve(HttpServletRequest http, HttpServletResponse response) {
        try (MemoryBudget.Reservation memory = budget.newReservation()) {
            Reply reply = answerAndReport(http, response, memory);
            if (reply.status() == 405) {
                response.setHeader("Allow", Joiner.on(',').join(router.methodsAt(http.getRequestURI())));
            }
            if (reply.status() == AccessCheck.UNAUTHORIZED) {
                accessCheck.challenges().forEach(challenge -> response.addHeader("WWW-Authenticate", challenge));
            }
            memory.resize(HEAP_PER_REQUEST + reply.body().length);
            try (SlowClients.Wait wait = memory.awaitClient(BodyReader.socketOf(http)::close)) {
                send(reply, response);
            }
        } catch (IOException e) {
            LOG.debug("The client of {} {} went away", http.getMethod(), http.getRequestURI(), e);
        }
    }

    /** This is a separate method so that the request's body can be garbage collected while the reply is sent. */
    private Reply answerAndReport(
            HttpServletRequest http, HttpServletResponse response, MemoryBudget.Reservation memory) throws IOException {
        RequestSummary summary = new RequestSummary(http);
        Reply reply = answer(http, response, memory, summary);
        summary.answered(reply.status());
        observer.accept(summary);
        return reply;
    }

    private Reply answer(
            HttpServletRequest http,
            HttpServletResponse response,
            MemoryBudget.Reservation memory,
            RequestSummary summary)
            throws IOException {
        AccessCheck.Caller caller;
        try {
            guard.check(http, () -> isOpen(http));
            caller = accessCheck.admit(
                    Optional.ofNullable(http.getHeader("Authorization")), http.getRequestURI(), () -> isOpen(http));
        } catch (TidemarkException refusal) {
            // The body stays unread, because waiting for it would let an unauthenticated client hold a thread.
            response.setHeader("Connection", "close");
            return Reply.error(refusal.failure());
        }
        BodyReader body = new BodyReader(http, budget);
        ReplyStyle style = ReplyStyle.PLAIN;
        try {
            Params params = Params.parse(http.getQueryString());
            style = ReplyStyle.of(params);
            Router.Match match = router.match(http.getMethod(), MetricsPath.resolve(http));
            summary.matched(match);
            caller.check(match.route());
            checkParams(match, params, http.getRequestURI());
            ReplyStyle wanted = style;
            memory.grow(HEAP_PER_REQUEST);
            // The body arrives on this virtual thread, so that slow uploads cannot use up the workers.
            byte[] received = body.receive(memory);
            Supplier<Reply> work = () -> {
                byte[] bytes = checkBody(match, params, body.decode(received, memory), http.getRequestURI());
                summary.read(bytes);
                try (DisconnectProbe client = new DisconnectProbe(http, response)) {
                    Request request = new Request(
                            match.method(), match.pathParams(), params, http::getHeader, bytes, client, memory);
                    return wanted.apply(match.route().handler().handle(request));
                }
            };
            return body.isSmall() && match.route().isBrief().test(params) ? work.get() : workers.run(work);
        } catch (TidemarkException refusal) {
            memory.resize(HEAP_PER_REQUEST);
            body.discardRest();
            return style.error(refusal.failure(), refusal);
        } catch (RuntimeException | StackOverflowError fault) {
            LOG.error("Failed to answer {} {}", http.getMethod(), http.getRequestURI(), fault);
            return style.error(ErrorType.ILLEGAL_STATE.failure("internal error: " + fault), fault);
        }
    }

    /**
     * Says whether the request needs no credentials. One with a body always does, because reading the body holds a
     * thread.
     */
    private boolean isOpen(HttpServletRequest http) {
        try {
            return !BodyReader.hasBody(http)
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
