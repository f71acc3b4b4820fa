package tidemark.cluster.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.reflect.AbstractInvocationHandler;
import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.core.memory.MemoryBudget;
import tidemark.search.shard.ShardSearch;

/**
 * Calls the services of another node over HTTP, through proxies. A call blocks until it is answered or its thread is
 * interrupted, even if the method returns a future. It fails as unavailable if it certainly did not run, and with an
 * unknown outcome if it may have.
 */
public record RemoteServices(HttpClient http, NodeTrust trust, MemoryBudget budget, URI url) implements NodeServices {
    /** A reply is in memory three times: as received, without its receipt, and decoded. */
    private static final int COPIES = 3;

    /** These calls change nothing, so their replies may be rejected for lack of memory, as those of searches may. */
    private static final Set<String> READS = Set.of("OwnerNode.get", "OwnerNode.readKeys", "ShardLookup.get");

    private static final int UNAUTHORIZED = 401;
    private static final int FORBIDDEN = 403;
    private static final int TOO_MANY_REQUESTS = 429;

    @Override
    public <S> S get(Class<S> service) {
        return Reflection.newProxy(service, new AbstractInvocationHandler() {
            @Override
            protected @Nullable Object handleInvocation(Object proxy, Method method, @Nullable Object[] arguments) {
                Object result;
                try (MemoryBudget.Account memory = budget.open("the reply of another node");
                        MemoryBudget.Reservation reserved = budget.newReservation()) {
                    LongConsumer admit;
                    if (service == ShardSearch.class) {
                        admit = size -> memory.charge(COPIES * size);
                    } else if (READS.contains(LocalServices.nameOf(service, method))) {
                        admit = size -> reserved.grow(COPIES * size);
                    } else {
                        admit = size -> reserved.resize(COPIES * size);
                    }
                    result = call(
                            LocalServices.nameOf(service, method), WireWriter.encode(Arrays.asList(arguments)), admit);
                }
                return method.getReturnType() == CompletableFuture.class
                        ? CompletableFuture.completedFuture(result)
                        : result;
            }
        });
    }

    private record Response(int statusCode, byte[] body) {
        boolean deniesAccess() {
            return statusCode == UNAUTHORIZED || statusCode == FORBIDDEN;
        }
    }

    private @Nullable Object call(String operation, byte[] message, LongConsumer admit) {
        String token = trust.tokenFor(url, this::challenge);
        Response response = post(operation, token, message, admit);
        if (response.deniesAccess()) {
            // The node may have restarted since it gave its challenge. It has not run the call.
            trust.forget(url);
            token = trust.tokenFor(url, this::challenge);
            response = post(operation, token, message, admit);
        }
        if (response.statusCode() != 200) {
            throw refusal(response.statusCode(), new String(response.body(), UTF_8));
        }
        byte[] answer = trust.afterReceipt(url, token, response.body())
                .orElseThrow(() -> ErrorType.OUTCOME_UNKNOWN.exception(
                        "whatever answers at " + url + " lacks the cluster secret"));
        return switch ((CallResult) requireNonNull(WireReader.decode(answer))) {
            case CallResult.Value value -> value.value();
            case CallResult.Refusal(Failure failure) -> throw failure.exception();
        };
    }

    private Response post(String operation, String token, byte[] message, LongConsumer admit) {
        try {
            return send(
                    admit,
                    HttpRequest.newBuilder(url.resolve(LocalServices.PATH + operation))
                            .header("Content-Type", LocalServices.MEDIA_TYPE)
                            .header("Authorization", token)
                            .POST(BodyPublishers.ofByteArray(message))
                            .build());
        } catch (TidemarkException lost) {
            // A node that cannot be reached may come back with a new challenge.
            trust.forget(url);
            throw lost;
        }
    }

    /**
     * Fetches the node's challenge. The call itself has not been sent yet, so a failure here never leaves its outcome
     * unknown.
     */
    private byte[] challenge() {
        Response response;
        try {
            response = send(
                    size -> {},
                    HttpRequest.newBuilder(url.resolve(LocalServices.CHALLENGE_PATH))
                            .build());
        } catch (TidemarkException lost) {
            throw ErrorType.UNAVAILABLE_SHARDS.exception(lost.failure().reason());
        }
        if (response.statusCode() != 200) {
            throw ErrorType.UNAVAILABLE_SHARDS.exception(
                    "the node at " + url + " answered " + response.statusCode() + " when asked for its challenge");
        }
        return response.body();
    }

    /**
     * Sends a request. {@code admit} is given the size of the reply before the body is read, and may throw to reject
     * it.
     */
    private Response send(LongConsumer admit, HttpRequest request) {
        try {
            HttpResponse<InputStream> response = http.send(request, BodyHandlers.ofInputStream());
            try (InputStream body = response.body()) {
                response.headers().firstValueAsLong("Content-Length").ifPresent(admit);
                return new Response(response.statusCode(), body.readAllBytes());
            }
        } catch (ConnectException | HttpConnectTimeoutException e) {
            throw ErrorType.UNAVAILABLE_SHARDS.exception("cannot connect to the node at " + url);
        } catch (SSLHandshakeException e) {
            throw ErrorType.UNAVAILABLE_SHARDS.exception("no TLS with the node at " + url + ": " + e.getMessage());
        } catch (IOException e) {
            throw ErrorType.OUTCOME_UNKNOWN.exception("lost the node at " + url + " in mid-call: " + e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorType.OUTCOME_UNKNOWN.exception("stopped waiting for the node at " + url);
        }
    }

    /**
     * Converts an HTTP error into an exception. Only a 500 comes from the call itself; any other status means that it
     * did not run.
     */
    private TidemarkException refusal(int status, String body) {
        if (status == UNAUTHORIZED || status == FORBIDDEN) {
            return ErrorType.UNAVAILABLE_SHARDS.exception(
                    "the node at " + url + " does not accept this node: their cluster secrets must be equal");
        }
        ErrorType type = switch (status) {
            case 500 -> ErrorType.ILLEGAL_STATE;
            case TOO_MANY_REQUESTS -> ErrorType.ES_REJECTED_EXECUTION;
            default -> ErrorType.UNAVAILABLE_SHARDS;
        };
        return type.exception("the node at " + url + " answered " + status + ": " + body);
    }
}
