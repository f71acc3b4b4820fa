package tidemark.script;

import org.jspecify.annotations.Nullable;
import tidemark.script.value.Conversions;
import tidemark.script.value.Fault;
import tidemark.script.value.Type;

/**
 * A compiled expression.
 *
 * @param type what is known of its value before it runs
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

    /** This value as an assignment converts it. What can never fit is a compile error. */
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

    /** Evaluates code that has been assigned to a boolean. */
    boolean holds(Frame frame) {
        return Conversions.bool(evaluate(frame));
    }
}
