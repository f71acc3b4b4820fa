package tidemark.script.library;

import org.jspecify.annotations.Nullable;
import tidemark.script.value.Type;

/**
 * One row of a table of methods. As in Painless, only the number of arguments tells overloads apart.
 *
 * @param receiver the type it is called on; {@code def} for a static method or a constructor
 * @param lambdaArity the number of parameters of the lambda that is its last argument, or 0 if it takes none
 * @param returns the type of its result, as far as that is known before it runs
 */
public record Method(Type receiver, String name, int arity, int lambdaArity, Type returns, Body body) {

    @FunctionalInterface
    public interface Body {
        @Nullable
        Object run(Call call);
    }
}
