package tidemark.script;

import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.script.syntax.Expression;
import tidemark.script.value.Arithmetic;
import tidemark.script.value.Budget;
import tidemark.script.value.Containers;
import tidemark.script.value.Conversions;
import tidemark.script.value.Fault;
import tidemark.script.value.Operator;
import tidemark.script.value.Type;

/** Compiles the expressions that store a value in a variable, a field or an element. */
final class Assignments {
    private final Scope scope;
    private final Function<Expression, Code> compiler;
    private final BiFunction<Expression, Type, Code> typedCompiler;

    Assignments(Scope scope, Function<Expression, Code> compiler, BiFunction<Expression, Type, Code> typedCompiler) {
        this.scope = scope;
        this.compiler = compiler;
        this.typedCompiler = typedCompiler;
    }

    /** The two halves of {@code container[key]} or {@code container.key}, which are evaluated once. */
    private record Element(Code container, Code key) {}

    Code assign(Expression.Assign assign) {
        if (assign.target() instanceof Expression.Name name) {
            Scope.Local local = scope.findWritable(name);
            Code value = typedCompiler.apply(assign.value(), local.type());
            return new Code(local.type(), frame -> frame.variables[local.slot()] = value.evaluate(frame));
        }
        Element element = element(assign.target());
        // Painless promotes the branches of a conditional to a common type only if the container's type is {@code def}.
        Code value = element.container().type() == Type.DEF
                ? compiler.apply(assign.value())
                : typedCompiler.apply(assign.value(), Type.DEF);
        return new Code(Type.DEF, frame -> {
            Object container = element.container().evaluate(frame);
            Object key = element.key().evaluate(frame);
            Object result = value.evaluate(frame);
            Containers.put(container, key, result, frame.step(assign.target().offset()));
            return result;
        });
    }

    Code modify(Expression.Modify modify) {
        if (modify.target() instanceof Expression.Name name) {
            Scope.Local local = scope.findWritable(name);
            Code operand = compiler.apply(modify.value());
            return new Code(local.type(), frame -> {
                Object old = frame.variables[local.slot()];
                Object result = combine(modify, local.type(), old, operand, frame);
                frame.variables[local.slot()] = result;
                return modify.givesOldValue() ? old : result;
            });
        }
        Element element = element(modify.target());
        Code operand = compiler.apply(modify.value());
        return new Code(Type.DEF, frame -> {
            Object container = element.container().evaluate(frame);
            Object key = element.key().evaluate(frame);
            Object old =
                    Containers.get(container, key, frame.step(modify.target().offset()));
            Object result = combine(modify, Type.DEF, old, operand, frame);
            Containers.put(container, key, result, frame.budget);
            return modify.givesOldValue() ? old : result;
        });
    }

    /**
     * Computes a compound assignment. As in Java, the result is cast to the target's type. A {@code def} keeps the type
     * of its old number.
     */
    private static @Nullable Object combine(
            Expression.Modify modify, Type type, @Nullable Object old, Code operand, Frame frame) {
        Object value = operand.evaluate(frame);
        Budget budget = frame.step(modify.offset());
        Object result = modify.operator() == Operator.ADD && (type == Type.STRING || operand.type() == Type.STRING)
                ? Arithmetic.concatenate(old, value, budget)
                : Arithmetic.apply(modify.operator(), old, value, budget);
        return Conversions.cast(result, type == Type.DEF && result instanceof Number ? Type.of(old) : type);
    }

    private Element element(Expression target) {
        return switch (target) {
            case Expression.Index index -> new Element(compiler.apply(index.target()), compiler.apply(index.key()));
            case Expression.Field field
            when !field.nullSafe() ->
                new Element(compiler.apply(field.target()), new Code(Type.STRING, frame -> field.name()));
            default ->
                throw Fault.illegal("only a variable, a field or an element can be assigned")
                        .at(target.offset());
        };
    }
}
