package tidemark.script;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import tidemark.script.library.Closure;
import tidemark.script.library.Library;
import tidemark.script.syntax.Expression;
import tidemark.script.syntax.Statement;
import tidemark.script.value.Budget;
import tidemark.script.value.Conversions;
import tidemark.script.value.Fault;
import tidemark.script.value.Type;
import tidemark.script.value.Values;

/** Compiles statements and lambdas to closures. */
final class Statements {
    private final Scope scope;
    private final Expressions expressions;

    Statements(Scope scope) {
        this.scope = scope;
        this.expressions = new Expressions(scope, this::lambda);
    }

    /** How a statement ended. */
    enum Flow {
        NEXT,
        BREAK,
        CONTINUE,
        RETURN
    }

    /** A compiled statement. */
    @FunctionalInterface
    interface Routine {
        Flow run(Frame frame);
    }

    Routine block(List<Statement> statements) {
        return scope.block(() -> sequence(statements.stream().map(this::compile).toList()));
    }

    private static Routine sequence(List<Routine> routines) {
        return frame -> {
            for (Routine routine : routines) {
                frame.budget.step();
                Flow flow = routine.run(frame);
                if (flow != Flow.NEXT) {
                    return flow;
                }
            }
            return Flow.NEXT;
        };
    }

    private Routine compile(Statement statement) {
        return scope.descend(statement.offset(), () -> switch (statement) {
            case Statement.Declare declare ->
                sequence(declare.variables().stream().map(this::declare).toList());
            case Statement.Evaluate evaluate -> evaluate(evaluate.expression());
            case Statement.Block block -> block(block.statements());
            case Statement.If branch -> branch(branch);
            case Statement.Loop loop -> scope.loop(() -> loop(loop));
            case Statement.ForEach loop -> scope.loop(() -> forEach(loop));
            case Statement.Break jump -> jump(Flow.BREAK, jump.offset());
            case Statement.Continue jump -> jump(Flow.CONTINUE, jump.offset());
            case Statement.Return exit -> exit(exit);
            case Statement.Throw failure -> raise(failure.exception());
        });
    }

    private Routine declare(Statement.Variable variable) {
        Expression initial = Objects.requireNonNullElseGet(
                variable.initial(),
                () -> new Expression.Literal(variable.offset(), variable.type().initialValue()));
        Code value = expressions.compileAs(initial, variable.type());
        int slot = scope.declare(variable).slot();
        return frame -> {
            frame.variables[slot] = value.evaluate(frame);
            return Flow.NEXT;
        };
    }

    private Routine evaluate(Expression expression) {
        Code code = expressions.compile(expression);
        if (!(expression instanceof Expression.Assign
                || expression instanceof Expression.Modify
                || expression instanceof Expression.Invoke
                || expression instanceof Expression.New)) {
            throw Fault.illegal("not a statement: the result is not used").at(expression.offset());
        }
        return frame -> {
            code.evaluate(frame);
            return Flow.NEXT;
        };
    }

    private Routine branch(Statement.If branch) {
        Code condition = expressions.compileAs(branch.condition(), Type.BOOLEAN);
        Routine then = scope.block(() -> compile(branch.then()));
        Routine otherwise = scope.block(() -> compile(branch.otherwise()));
        return frame -> (condition.holds(frame) ? then : otherwise).run(frame);
    }

    private Routine loop(Statement.Loop loop) {
        Routine start = compile(loop.start());
        Code condition = expressions.compileAs(loop.condition(), Type.BOOLEAN);
        Routine advance = compile(loop.advance());
        Routine body = compile(loop.body());
        return frame -> {
            start.run(frame);
            for (boolean again = !loop.testFirst() || condition.holds(frame); again; again = condition.holds(frame)) {
                frame.step(loop.offset());
                Flow flow = body.run(frame);
                if (flow == Flow.BREAK || flow == Flow.RETURN) {
                    return flow == Flow.RETURN ? flow : Flow.NEXT;
                }
                advance.run(frame);
            }
            return Flow.NEXT;
        };
    }

    private Routine forEach(Statement.ForEach loop) {
        Code elements = expressions.compileAs(loop.elements(), Type.COLLECTION);
        Scope.Local variable = scope.declare(loop.variable());
        Routine body = compile(loop.body());
        return frame -> {
            for (Object element : Conversions.collection(elements.evaluate(frame))) {
                Object value = Values.read(element, frame.step(loop.offset()));
                frame.variables[variable.slot()] = Conversions.cast(value, variable.type());
                Flow flow = body.run(frame);
                if (flow == Flow.BREAK || flow == Flow.RETURN) {
                    return flow == Flow.RETURN ? flow : Flow.NEXT;
                }
            }
            return Flow.NEXT;
        };
    }

    private Routine jump(Flow flow, int offset) {
        if (!scope.inLoop()) {
            throw Fault.illegal("[" + Ascii.toLowerCase(flow.name()) + "] is outside of a loop")
                    .at(offset);
        }
        return frame -> flow;
    }

    private Routine exit(Statement.Return exit) {
        Expression given = exit.value();
        if (given != null && !scope.inLambda()) {
            throw Fault.illegal("an update script returns no value").at(given.offset());
        }
        Code value = expressions.compile(given == null ? new Expression.Literal(exit.offset(), null) : given);
        return frame -> {
            frame.returned = value.evaluate(frame);
            return Flow.RETURN;
        };
    }

    private Routine raise(Expression.New exception) {
        List<Expression> arguments = exception.arguments();
        String type = Library.exception(exception.type())
                .filter(known -> arguments.size() <= 1)
                .orElseThrow(() -> Fault.illegal(
                                "cannot throw [" + exception.type() + "] with [" + arguments.size() + "] arguments")
                        .at(exception.offset()));
        Code message = expressions.compileAs(
                arguments.isEmpty()
                        ? new Expression.Literal(exception.offset(), exception.type())
                        : arguments.getFirst(),
                Type.STRING);
        return frame -> {
            throw Fault.of(type, Values.text(message.evaluate(frame), frame.step(exception.offset())));
        };
    }

    private Code lambda(Expression.Lambda lambda) {
        return scope.lambda(() -> {
            List<Scope.Local> parameters =
                    lambda.parameters().stream().map(scope::declare).toList();
            Routine body = block(returningLastValue(lambda.body()));
            return new Code(Type.DEF, frame -> (Closure) arguments -> {
                Budget budget = frame.step(lambda.offset());
                if (arguments.length != parameters.size()) {
                    throw Fault.illegal("the lambda must have [" + arguments.length + "] parameters");
                }
                for (int i = 0; i < arguments.length; i++) {
                    Scope.Local parameter = parameters.get(i);
                    frame.variables[parameter.slot()] =
                            Conversions.assign(Values.read(arguments[i], budget), parameter.type());
                }
                return body.run(frame) == Flow.RETURN ? frame.returned : null;
            });
        });
    }

    /** Turns a lambda's last expression into a {@code return}, because Painless returns it implicitly. */
    private static List<Statement> returningLastValue(List<Statement> body) {
        if (body.isEmpty() || !(body.getLast() instanceof Statement.Evaluate last)) {
            return body;
        }
        List<Statement> returning = new ArrayList<>(body);
        returning.set(body.size() - 1, new Statement.Return(last.offset(), last.expression()));
        return returning;
    }
}
