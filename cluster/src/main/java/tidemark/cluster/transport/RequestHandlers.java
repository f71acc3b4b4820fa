package tidemark.cluster.transport;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;

/** The handlers of the actions that this node serves, to itself and to other nodes. Any thread may call. */
public final class RequestHandlers {
    private record Entry<Q, R>(Action<Q, R> action, Function<Q, CompletableFuture<R>> handler) {}

    private final Map<Integer, Entry<?, ?>> entries = new ConcurrentHashMap<>();

    public <Q, R> void registerAsync(Action<Q, R> action, Function<Q, CompletableFuture<R>> handler) {
        entries.put(action.id(), new Entry<>(action, handler));
    }

    public <Q, R> void register(Action<Q, R> action, Function<Q, R> handler) {
        registerAsync(action, request -> CompletableFuture.completedFuture(handler.apply(request)));
    }

    public <Q> void registerVoid(Action<Q, Action.Empty> action, Consumer<Q> handler) {
        register(action, request -> {
            handler.accept(request);
            return Action.EMPTY;
        });
    }

    /** Returns the action with this id, if this node serves it. */
    public Optional<Action<?, ?>> actionOf(int id) {
        return Optional.ofNullable(entries.get(id)).map(Entry::action);
    }

    /**
     * Runs an action's handler on this thread, and reports any refusal through the future. An action that this node does
     * not serve fails as unavailable. Other calls may share the future, so the caller must not complete or cancel it.
     */
    public <Q, R> CompletableFuture<R> handle(Action<Q, R> action, Q request) {
        // An id belongs to one action, so the entry under it has that action's types.
        @SuppressWarnings("unchecked")
        Entry<Q, R> entry = (Entry<Q, R>) entries.get(action.id());
        if (entry == null) {
            return CompletableFuture.failedFuture(
                    ErrorType.UNAVAILABLE_SHARDS.exception("this node does not serve [" + action.name() + "]"));
        }
        try {
            return entry.handler().apply(request);
        } catch (TidemarkException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}
