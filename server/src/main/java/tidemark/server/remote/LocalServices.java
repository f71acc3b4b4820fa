package tidemark.server.remote;

import static java.util.Objects.requireNonNull;
import static tidemark.api.http.Method.GET;
import static tidemark.api.http.Method.POST;

import com.google.common.base.Throwables;
import com.google.common.primitives.Bytes;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.shard.Pending;
import tidemark.search.context.SearchDeadline;
import tidemark.search.shard.ShardRequest;

/** What this node offers, to itself directly and to the others over HTTP. Any thread may call. */
public final class LocalServices implements Services {
    static final String PATH = "/_node/";
    static final String CHALLENGE_PATH = PATH + "_challenge";

    private record Operation(Object service, Method method) {}

    private final Map<Class<?>, Object> services = new ConcurrentHashMap<>();
    private final Map<String, Operation> operations = new ConcurrentHashMap<>();

    /** The interface's methods must have distinct names, and take and give plain data or a future of it. */
    public <S> void offer(Class<S> service, S implementation) {
        services.put(service, requireNonNull(implementation));
        for (Method method : service.getMethods()) {
            operations.put(nameOf(service, method), new Operation(implementation, method));
        }
    }

    @Override
    public <S> S get(Class<S> service) {
        return service.cast(offered(services.get(service), service.getSimpleName()));
    }

    public List<Route> routes(NodeTrust trust) {
        return List.of(
                Route.on(GET)
                        .at(CHALLENGE_PATH)
                        .forAnyone()
                        .briefWithout(List.of())
                        .to(request -> new Reply(200, Reply.Kind.BETWEEN_NODES, trust.challenge())),
                Route.on(POST)
                        .at(PATH + "{operation}")
                        .forNodes()
                        .requiredBody()
                        .to(request -> serve(request, trust)));
    }

    static String nameOf(Class<?> service, Method method) {
        return service.getSimpleName() + "." + method.getName();
    }

    private Reply serve(Request request, NodeTrust trust) {
        Returned returned;
        try {
            String name = request.path("operation");
            returned = new Returned.Value(call(offered(operations.get(name), name), request));
        } catch (TidemarkException refusal) {
            returned = new Returned.Refusal(refusal.failure());
        }
        byte[] receipt = trust.receiptFor(request.header("Authorization").orElse(""));
        return new Reply(200, Reply.Kind.BETWEEN_NODES, Bytes.concat(receipt, WireWriter.encode(returned)));
    }

    private static @Nullable Object call(Operation operation, Request request) {
        List<@Nullable Object> arguments = new ArrayList<>((List<?>) requireNonNull(WireReader.decode(request.body())));
        arguments.replaceAll(argument -> cancelledWith(request, argument));
        Method method = operation.method();
        try {
            Object result = method.invoke(operation.service(), Containers.fit(arguments, method.getParameterTypes()));
            return result instanceof CompletableFuture<?> promise ? Pending.await(promise) : result;
        } catch (InvocationTargetException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The client of a search that another node has sent is that node. */
    private static @Nullable Object cancelledWith(Request request, @Nullable Object argument) {
        return switch (argument) {
            case SearchDeadline deadline -> deadline.snapshot().resume(request.clientGone());
            case ShardRequest search ->
                search.within(search.deadline().snapshot().resume(request.clientGone()));
            case null, default -> argument;
        };
    }

    private static <T> T offered(@Nullable T found, String name) {
        if (found == null) {
            throw ErrorType.UNAVAILABLE_SHARDS.exception("this node does not offer [" + name + "]");
        }
        return found;
    }
}
