package tidemark.script;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tidemark.script.syntax.Expression;
import tidemark.script.value.Arithmetic;
import tidemark.script.value.Containers;
import tidemark.script.value.Conversions;
import tidemark.script.value.Fault;
import tidemark.script.value.Operator;
import tidemark.script.value.Type;

/** Compiles expressions to closures, resolving every name on the way. */
final class Expressions {
    private final Scope scope;
    private final Calls calls;
    private final Assignments assignments;

    Expressions(Scope scope, Function<Expression.Lambda, Code> lambdas) {
        this.scope = scope;
        this.calls = new Calls(scope, this::compile, lambdas);
        this.assignments = new Assignments(scope, this::compile, this::compileAs);
    }

    Code compile(Expression expression) {
        return scope.descend(expression.offset(), () -> switch (expression) {
            case Expression.Literal literal -> new Code(Type.of(literal.value()), frame -> literal.value());
            case Expression.Name name -> variable(scope.find(name));
            case Expression.ListOf list -> list(list);
            case Expression.MapOf map -> map(map);
            case Expression.Field field -> calls.field(field);
            case Expression.Index index -> index(index);
            case Expression.Invoke invoke -> calls.invoke(invoke);
            case Expression.New construction -> calls.construct(construction);
            case Expression.Lambda lambda ->
                throw Fault.illegal("this argument cannot be a lambda").at(lambda.offset());
            case Expression.Not not -> not(compileAs(not.operand(), Type.BOOLEAN));
            case Expression.Binary binary -> binary(binary);
            case Expression.Cast cast -> cast(cast);
            case Expression.InstanceOf test -> instanceOf(compile(test.operand()), test.type());
            case Expression.Conditional conditional -> conditional(conditional);
            case Expression.Elvis elvis -> elvis(compile(elvis.value()), compile(elvis.fallback()));
            case Expression.Assign assign -> assignments.assign(assign);
            case Expression.Modify modify -> assignments.modify(modify);
        });
    }

    /** Compiles an expression whose value is assigned to the given type. */
    Code compileAs(Expression expression, Type type) {
        // As in Java, an int constant can be assigned to a narrower type that can hold it.
        if (type.isWhole() && expression instanceof Expression.Literal(int offset, Integer constant)) {
            Object narrowed = Conversions.cast(constant, type);
            if (Conversions.number(narrowed).intValue() == constant) {
                return compile(new Expression.Literal(offset, narrowed));
            }
        }
        // Each branch is converted straight to the target type, so neither is promoted to match the other.
        if (expression instanceof Expression.Conditional conditional) {
            return scope.descend(
                    expression.offset(),
                    () -> choice(
                            compileAs(conditional.condition(), Type.BOOLEAN),
                            compileAs(conditional.then(), type),
                            compileAs(conditional.otherwise(), type)));
        }
        return compile(expression).assignedTo(type, expression.offset());
    }

    private static Code variable(Scope.Local local) {
        int slot = local.slot();
        return new Code(local.type(), frame -> frame.variables[slot]);
    }

    private Code list(Expression.ListOf list) {
        List<Code> elements = list.elements().stream()
                .map(element -> compileAs(element, Type.DEF))
                .toList();
        return new Code(
                Type.LIST, frame -> Containers.newList(Calls.evaluate(elements, frame), frame.step(list.offset())));
    }

    private Code map(Expression.MapOf map) {
        List<Map.Entry<Code, Code>> entries = map.entries().stream()
                .map(entry -> Map.entry(compile(entry.getKey()), compileAs(entry.getValue(), Type.DEF)))
                .toList();
        return new Code(Type.MAP, frame -> {
            Map<?, ?> result = Containers.newMap(frame.step(map.offset()));
            for (Map.Entry<Code, Code> entry : entries) {
                Containers.put(
                        result,
                        entry.getKey().evaluate(frame),
                        entry.getValue().evaluate(frame),
                        frame.step(map.offset()));
            }
            return result;
        });
    }

    private Code index(Expression.Index index) {
        Code target = compile(index.target());
        Code key = compile(index.key());
        return new Code(
                Type.DEF,
                frame -> Containers.get(target.evaluate(frame), key.evaluate(frame), frame.step(index.offset())));
    }

    private static Code not(Code operand) {
        return new Code(Type.BOOLEAN, frame -> !operand.holds(frame));
    }

    private Code binary(Expression.Binary binary) {
        Operator operator = binary.operator();
        if (operator == Operator.AND || operator == Operator.OR) {
            Code first = compileAs(binary.left(), Type.BOOLEAN);
            Code second = compileAs(binary.right(), Type.BOOLEAN);
            boolean decisive = operator == Operator.OR;
            return new Code(Type.BOOLEAN, frame -> first.holds(frame) == decisive ? decisive : second.holds(frame));
        }
        Code left = compile(binary.left());
        Code right = compile(binary.right());
        int offset = binary.offset();
        if (operator == Operator.ADD && (left.type() == Type.STRING || right.type() == Type.STRING)) {
            return new Code(
                    Type.STRING,
                    frame -> Arithmetic.concatenate(left.evaluate(frame), right.evaluate(frame), frame.step(offset)));
        }
        boolean numeric = left.type().isNumeric() && right.type().isNumeric();
        Type type = operator.isTest() ? Type.BOOLEAN : numeric ? operator.promote(left.type(), right.type()) : Type.DEF;
        return new Code(
                type,
                frame -> Arithmetic.apply(operator, left.evaluate(frame), right.evaluate(frame), frame.step(offset)));
    }

    private Code cast(Expression.Cast cast) {
        Code operand = compile(cast.operand());
        return new Code(cast.type(), frame -> {
            Object value = operand.evaluate(frame);
            frame.step(cast.offset());
            return Conversions.cast(value, cast.type());
        });
    }

    private static Code instanceOf(Code operand, Type type) {
        return new Code(Type.BOOLEAN, frame -> type.includes(operand.evaluate(frame)));
    }

    private Code conditional(Expression.Conditional conditional) {
        Code condition = compileAs(conditional.condition(), Type.BOOLEAN);
        Code then = compile(conditional.then());
        Code otherwise = compile(conditional.otherwise());
        Type type = then.type() == otherwise.type() ? then.type() : Type.DEF;
        if (then.type().isNumeric() && otherwise.type().isNumeric() && type == Type.DEF) {
            type = then.type().promotedWith(otherwise.type());
        }
        return choice(
                condition,
                then.assignedTo(type, conditional.offset()),
                otherwise.assignedTo(type, conditional.offset()));
    }

    private static Code choice(Code condition, Code then, Code otherwise) {
        return new Code(then.type(), frame -> (condition.holds(frame) ? then : otherwise).evaluate(frame));
    }

    private static Code elvis(Code first, Code fallback) {
        return new Code(Type.DEF, frame -> {
            Object value = first.evaluate(frame);
            return value != null ? value : fallback.evaluate(frame);
        });
    }
}
