package tidemark.script.library;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tidemark.script.value.ScriptBudget;
import tidemark.script.value.ScriptException;
import tidemark.script.value.ScriptType;
import tidemark.script.value.TypeConversions;
import tidemark.script.value.ValueOperations;

/**
 * The receiver and the arguments of one method call. The typed getters reject an argument that would need an explicit
 * cast.
 */
public record MethodCall(@Nullable Object receiver, List<@Nullable Object> arguments, ScriptBudget budget) {

    @Nullable
    Object value(int position) {
        return arguments.get(position);
    }

    int integer(int position) {
        return TypeConversions.integer(value(position));
    }

    long whole(int position) {
        return TypeConversions.number(TypeConversions.assign(value(position), ScriptType.LONG))
                .longValue();
    }

    double real(int position) {
        return TypeConversions.number(value(position)).doubleValue();
    }

    String string(int position) {
        return TypeConversions.string(value(position));
    }

    Collection<@Nullable Object> collection(int position) {
        return TypeConversions.collection(value(position));
    }

    /** Runs the lambda, which is always the last argument. */
    @Nullable
    Object apply(@Nullable Object... values) {
        if (arguments.getLast() instanceof ScriptLambda closure) {
            return closure.call(values);
        }
        throw ScriptException.cast(ScriptType.nameOf(arguments.getLast()), "lambda");
    }

    boolean test(@Nullable Object value) {
        return TypeConversions.bool(apply(value));
    }

    /** Returns the order that the lambda gives, or the natural one if there is no lambda. */
    Comparator<@Nullable Object> order() {
        return arguments.isEmpty() || arguments.getLast() == null
                ? (left, right) -> ValueOperations.compare(left, right, budget)
                : (left, right) -> TypeConversions.integer(apply(left, right));
    }

    /** Converts a value taken from a collection or map into the form that scripts use. */
    @Nullable
    Object read(@Nullable Object stored) {
        return ValueOperations.read(stored, budget);
    }
}
