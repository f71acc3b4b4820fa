package tidemark.script;

import org.jspecify.annotations.Nullable;
import tidemark.script.value.Conversions;
import tidemark.script.value.Fault;
import tidemark.script.value.Type;

/**
 * A compiled expression.
 *
 * @param type the static type of the value
 */
record Code(Type type, Evaluator evaluator) {

    @FunctionalInterface
    interface Evaluator {
        @Nullable
        Object evaluate(Frame frame);
    }

    @Nullable
    Object evaluate(Frame frame) {
        frame.budget.step();
        return evaluator.evaluate(frame);
    }

    /**
     * Adds the conversion that an assignment to the target type makes. A conversion that can never succeed is a compile
     * error.
     */
    Code assignedTo(Type target, int offset) {
        if (target == type) {
            return this;
        }
        if (target.isPrimitive() && (type.isPrimitive() || type == Type.STRING) && !type.widensTo(target)) {
            throw Fault.cast(type.toString(), target.toString()).at(offset);
        }
        return new Code(target, frame -> {
            Object value = evaluator.evaluate(frame);
            frame.offset = offset;
            return Conversions.assign(value, target);
        });
    }

    /** Evaluates an expression that was compiled as a boolean. */
    boolean holds(Frame frame) {
        return Conversions.bool(evaluate(frame));
    }
}
