package tidemark.script.library;

import com.google.common.collect.ImmutableList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.script.value.Type;

/** Builds the list of methods for one receiver type. */
final class Table<T> {
    private final Type type;
    private final Function<@Nullable Object, T> receiver;
    private final ImmutableList.Builder<Method> rows = ImmutableList.builder();

    @FunctionalInterface
    interface Body<T> {
        @Nullable
        Object run(T receiver, Call call);
    }

    Table(Type type, Function<@Nullable Object, T> receiver) {
        this.type = type;
        this.receiver = receiver;
    }

    Table<T> add(String name, int arity, Body<T> body) {
        return addWithLambda(name, arity, 0, body);
    }

    Table<T> addWithLambda(String name, int arity, int lambdaArity, Body<T> body) {
        rows.add(new Method(
                type, name, arity, lambdaArity, Type.DEF, call -> body.run(receiver.apply(call.receiver()), call)));
        return this;
    }

    /** Adds a method that has no result. */
    Table<T> addVoid(String name, int arity, int lambdaArity, BiConsumer<T, Call> body) {
        return addWithLambda(name, arity, lambdaArity, (target, call) -> {
            body.accept(target, call);
            return null;
        });
    }

    ImmutableList<Method> rows() {
        return rows.build();
    }
}
