package tidemark.script;

import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.script.syntax.Expression;
import tidemark.script.value.Arithmetic;
import tidemark.script.value.MeteredCollections;
import tidemark.script.value.Operator;
import tidemark.script.value.ScriptBudget;
import tidemark.script.value.ScriptException;
import tidemark.script.value.ScriptType;
import tidemark.script.value.TypeConversions;

/** Compiles the expressions that store a value in a variable, a field or an element. */
final class AssignmentCompiler {
    private final CompilerScope scope;
    private final Function<Expression, CompiledExpression> compiler;
    private final BiFunction<Expression, ScriptType, CompiledExpression> typedCompiler;

    AssignmentCompiler(
            CompilerScope scope,
            Function<Expression, CompiledExpression> compiler,
            BiFunction<Expression, ScriptType, CompiledExpression> typedCompiler) {
        this.scope = scope;
        this.compiler = compiler;
        this.typedCompiler = typedCompiler;
    }

    /** The two halves of {@code container[key]} or {@code container.key}, which are evaluated once. */
    private record Element(CompiledExpression container, CompiledExpression key) {}

    CompiledExpression assign(Expression.Assign assign) {
        if (assign.target() instanceof Expression.Name name) {
            CompilerScope.Local local = scope.findWritable(name);
            CompiledExpression value = typedCompiler.apply(assign.value(), local.type());
            return new CompiledExpression(local.type(), frame -> frame.variables[local.slot()] = value.evaluate(frame));
        }
        Element element = element(assign.target());
        // Painless promotes the branches of a conditional to a common type only if the container's type is {@code def}.
        CompiledExpression value = element.container().type() == ScriptType.DEF
                ? compiler.apply(assign.value())
                : typedCompiler.apply(assign.value(), ScriptType.DEF);
        return new CompiledExpression(ScriptType.DEF, frame -> {
            Object container = element.container().evaluate(frame);
            Object key = element.key().evaluate(frame);
            Object result = value.evaluate(frame);
            MeteredCollections.put(
                    container, key, result, frame.step(assign.target().offset()));
            return result;
        });
    }

    CompiledExpression modify(Expression.Modify modify) {
        if (modify.target() instanceof Expression.Name name) {
            CompilerScope.Local local = scope.findWritable(name);
            CompiledExpression operand = compiler.apply(modify.value());
            return new CompiledExpression(local.type(), frame -> {
                Object old = frame.variables[local.slot()];
                Object result = combine(modify, local.type(), old, operand, frame);
                frame.variables[local.slot()] = result;
                return modify.givesOldValue() ? old : result;
            });
        }
        Element element = element(modify.target());
        CompiledExpression operand = compiler.apply(modify.value());
        return new CompiledExpression(ScriptType.DEF, frame -> {
            Object container = element.container().evaluate(frame);
            Object key = element.key().evaluate(frame);
            Object old = MeteredCollections.get(
                    container, key, frame.step(modify.target().offset()));
            Object result = combine(modify, ScriptType.DEF, old, operand, frame);
            MeteredCollections.put(container, key, result, frame.budget);
            return modify.givesOldValue() ? old : result;
        });
    }

    /**
     * Computes a compound assignment. As in Java, the result is cast to the target's type. A {@code def} keeps the type
     * of its old number.
     */
    private static @Nullable Object combine(
            Expression.Modify modify,
            ScriptType type,
            @Nullable Object old,
            CompiledExpression operand,
            ExecutionFrame frame) {
        Object value = operand.evaluate(frame);
        ScriptBudget budget = frame.step(modify.offset());
        Object result =
                modify.operator() == Operator.ADD && (type == ScriptType.STRING || operand.type() == ScriptType.STRING)
                        ? Arithmetic.concatenate(old, value, budget)
                        : Arithmetic.apply(modify.operator(), old, value, budget);
        return TypeConversions.cast(
                result, type == ScriptType.DEF && result instanceof Number ? ScriptType.of(old) : type);
    }

    private Element element(Expression target) {
        return switch (target) {
            case Expression.Index index -> new Element(compiler.apply(index.target()), compiler.apply(index.key()));
            case Expression.Field field
            when !field.nullSafe() ->
                new Element(
                        compiler.apply(field.target()),
                        new CompiledExpression(ScriptType.STRING, frame -> field.name()));
            default ->
                throw ScriptException.illegal("only a variable, a field or an element can be assigned")
                        .at(target.offset());
        };
    }
}
