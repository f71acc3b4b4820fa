package tidemark.script;

import org.jspecify.annotations.Nullable;
import tidemark.script.value.ScriptException;
import tidemark.script.value.ScriptType;
import tidemark.script.value.TypeConversions;

/**
 * A compiled expression.
 *
 * @param type the static type of the value
 */
record CompiledExpression(ScriptType type, Evaluator evaluator) {

    @FunctionalInterface
    interface Evaluator {
        @Nullable
        Object evaluate(ExecutionFrame frame);
    }

    @Nullable
    Object evaluate(ExecutionFrame frame) {
        frame.budget.step();
        return evaluator.evaluate(frame);
    }

    /**
     * Adds the conversion that an assignment to the target type makes. A conversion that can never succeed is a compile
     * error.
     */
    CompiledExpression assignedTo(ScriptType target, int offset) {
        if (target == type) {
            return this;
        }
        if (target.isPrimitive() && (type.isPrimitive() || type == ScriptType.STRING) && !type.widensTo(target)) {
            throw ScriptException.cast(type.toString(), target.toString()).at(offset);
        }
        return new CompiledExpression(target, frame -> {
            Object value = evaluator.evaluate(frame);
            frame.offset = offset;
            return TypeConversions.assign(value, target);
        });
    }

    /** Evaluates an expression that was compiled as a boolean. */
    boolean holds(ExecutionFrame frame) {
        return TypeConversions.bool(evaluate(frame));
    }
}
