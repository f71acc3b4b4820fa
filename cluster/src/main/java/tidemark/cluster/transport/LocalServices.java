package tidemark.cluster.transport;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.shard.ShardFutures;
import tidemark.search.context.SearchDeadline;
import tidemark.search.shard.ShardRequest;

/** Holds the services of this node, which it calls directly and other nodes call over HTTP. Any thread may call. */
public final class LocalServices implements NodeServices {
    public static final String MEDIA_TYPE = "application/vnd.tidemark.node";
    public static final String PATH = "/_node/";
    public static final String CHALLENGE_PATH = PATH + "_challenge";

    private record Operation(Object service, Method method) {}

    private final Map<Class<?>, Object> services = new ConcurrentHashMap<>();
    private final Map<String, Operation> operations = new ConcurrentHashMap<>();

    /**
     * Registers a service. Its methods must have distinct names, take plain data, and return plain data or a future of
     * it.
     */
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

    static String nameOf(Class<?> service, Method method) {
        return service.getSimpleName() + "." + method.getName();
    }

    /**
     * Runs another node's call, and returns the encoded {@link CallResult} that {@link RemoteServices} reads.
     *
     * @param callerGone tells when the calling node has closed its connection
     */
    public byte[] serve(String name, byte[] message, BooleanSupplier callerGone) {
        CallResult callResult;
        try {
            callResult = new CallResult.Value(call(offered(operations.get(name), name), message, callerGone));
        } catch (TidemarkException refusal) {
            callResult = new CallResult.Refusal(refusal.failure());
        }
        return WireWriter.encode(callResult);
    }

    private static @Nullable Object call(Operation operation, byte[] message, BooleanSupplier callerGone) {
        List<@Nullable Object> arguments = new ArrayList<>((List<?>) requireNonNull(WireReader.decode(message)));
        arguments.replaceAll(argument -> cancelledWith(callerGone, argument));
        Method method = operation.method();
        try {
            Object result =
                    method.invoke(operation.service(), CollectionConverter.fit(arguments, method.getParameterTypes()));
            return result instanceof CompletableFuture<?> promise ? ShardFutures.await(promise) : result;
        } catch (InvocationTargetException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Ties a search's deadline to the calling node's connection, so that the search stops when that node disconnects.
     */
    private static @Nullable Object cancelledWith(BooleanSupplier callerGone, @Nullable Object argument) {
        return switch (argument) {
            case SearchDeadline deadline -> deadline.snapshot().resume(callerGone);
            case ShardRequest search ->
                search.within(search.deadline().snapshot().resume(callerGone));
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
