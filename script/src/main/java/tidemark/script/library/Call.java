package tidemark.script.library;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tidemark.script.value.Budget;
import tidemark.script.value.Conversions;
import tidemark.script.value.Fault;
import tidemark.script.value.Type;
import tidemark.script.value.Values;

/**
 * The receiver and the arguments of one method call. The typed getters reject an argument that would need an explicit
 * cast.
 */
public record Call(@Nullable Object receiver, List<@Nullable Object> arguments, Budget budget) {

    @Nullable
    Object value(int position) {
        return arguments.get(position);
    }

    int integer(int position) {
        return Conversions.integer(value(position));
    }

    long whole(int position) {
        return Conversions.number(Conversions.assign(value(position), Type.LONG))
                .longValue();
    }

    double real(int position) {
        return Conversions.number(value(position)).doubleValue();
    }

    String string(int position) {
        return Conversions.string(value(position));
    }

    Collection<@Nullable Object> collection(int position) {
        return Conversions.collection(value(position));
    }

    /** Runs the lambda, which is always the last argument. */
    @Nullable
    Object apply(@Nullable Object... values) {
        if (arguments.getLast() instanceof Closure closure) {
            return closure.call(values);
        }
        throw Fault.cast(Type.nameOf(arguments.getLast()), "lambda");
    }

    boolean test(@Nullable Object value) {
        return Conversions.bool(apply(value));
    }

    /** The order that the lambda gives, or the natural one if there is no lambda. */
    Comparator<@Nullable Object> order() {
        return arguments.isEmpty() || arguments.getLast() == null
                ? (left, right) -> Values.compare(left, right, budget)
                : (left, right) -> Conversions.integer(apply(left, right));
    }

    /** Converts a value taken from a collection or map into the form that scripts use. */
    @Nullable
    Object read(@Nullable Object stored) {
        return Values.read(stored, budget);
    }
}
