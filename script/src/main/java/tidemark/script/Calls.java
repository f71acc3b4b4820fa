package tidemark.script;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.SpellingHints;
import tidemark.script.library.Call;
import tidemark.script.library.Library;
import tidemark.script.library.Method;
import tidemark.script.syntax.Expression;
import tidemark.script.value.Budget;
import tidemark.script.value.Containers;
import tidemark.script.value.Fault;
import tidemark.script.value.Type;

/**
 * Compiles field accesses, method calls and constructor calls, by looking them up in the library of allowed methods.
 */
final class Calls {
    private final Scope scope;
    private final Function<Expression, Code> compiler;
    private final Function<Expression.Lambda, Code> lambdas;

    Calls(Scope scope, Function<Expression, Code> compiler, Function<Expression.Lambda, Code> lambdas) {
        this.scope = scope;
        this.compiler = compiler;
        this.lambdas = lambdas;
    }

    static List<@Nullable Object> evaluate(List<Code> codes, Frame frame) {
        List<@Nullable Object> values = new ArrayList<>(codes.size());
        for (Code code : codes) {
            values.add(code.evaluate(frame));
        }
        return values;
    }

    /**
     * Compiles a field access, which is a map lookup, a constant or a getter: {@code entry.key} is
     * {@code entry.getKey()}.
     */
    Code field(Expression.Field field) {
        String name = field.name();
        if (field.target() instanceof Expression.Name owner && isClass(owner)) {
            String fullName = owner.name() + "." + name;
            Object constant = Library.constant(fullName)
                    .orElseThrow(() -> Fault.illegal("cannot resolve symbol [" + fullName + "]")
                            .at(owner.offset()));
            return new Code(Type.of(constant), frame -> constant);
        }
        Code target = compiler.apply(field.target());
        String property = Ascii.toUpperCase(name.charAt(0)) + name.substring(1);
        List<Method> getters = Library.methods((name.equals("empty") ? "is" : "get") + property, 0);
        return new Code(Type.DEF, frame -> {
            Object receiver = target.evaluate(frame);
            Budget budget = frame.step(field.offset());
            if (receiver instanceof Map) {
                return Containers.get(receiver, name, budget);
            }
            return receiver == null && field.nullSafe()
                    ? null
                    : select(getters, receiver, "field", name).body().run(new Call(receiver, List.of(), budget));
        });
    }

    Code invoke(Expression.Invoke invoke) {
        if (invoke.target() instanceof Expression.Name owner && isClass(owner)) {
            return callStatic(owner.name() + "." + invoke.name(), invoke.arguments(), owner.offset());
        }
        Code target = compiler.apply(invoke.target());
        List<Method> candidates = find(invoke.name(), invoke.arguments().size(), invoke.offset());
        List<Code> arguments = arguments(invoke.arguments(), candidates);
        return new Code(Type.DEF, frame -> {
            Object receiver = target.evaluate(frame);
            if (receiver == null && invoke.nullSafe()) {
                return null;
            }
            Call call = new Call(receiver, evaluate(arguments, frame), frame.step(invoke.offset()));
            return select(candidates, receiver, "method", invoke.name()).body().run(call);
        });
    }

    Code construct(Expression.New construction) {
        return callStatic("new " + construction.type(), construction.arguments(), construction.offset());
    }

    private Code callStatic(String name, List<Expression> given, int offset) {
        List<Method> candidates = find(name, given.size(), offset);
        List<Code> arguments = arguments(given, candidates);
        Method method = candidates.getFirst();
        return new Code(
                method.returns(),
                frame -> method.body().run(new Call(null, evaluate(arguments, frame), frame.step(offset))));
    }

    private boolean isClass(Expression.Name name) {
        return !scope.has(name.name()) && Ascii.isUpperCase(name.name().charAt(0));
    }

    private static List<Method> find(String name, int arity, int offset) {
        List<Method> candidates = Library.methods(name, arity);
        if (candidates.isEmpty()) {
            String hint = Library.methodNames().contains(name) ? "" : SpellingHints.hint(name, Library.methodNames());
            throw Fault.illegal("unknown or unsupported method [" + name + "] with [" + arity + "] arguments" + hint)
                    .at(offset);
        }
        return candidates;
    }

    /**
     * Compiles the arguments. A lambda is allowed only if every candidate method calls it, so that a script can never
     * store one.
     */
    private List<Code> arguments(List<Expression> given, List<Method> candidates) {
        List<Code> arguments = new ArrayList<>();
        for (Expression argument : given) {
            if (argument instanceof Expression.Lambda lambda
                    && arguments.size() == given.size() - 1
                    && candidates.stream().allMatch(method -> method.lambdaArity() > 0)) {
                arguments.add(lambda(lambda, candidates));
            } else {
                arguments.add(compiler.apply(argument));
            }
        }
        return arguments;
    }

    private Code lambda(Expression.Lambda lambda, List<Method> candidates) {
        int arity = lambda.parameters().size();
        if (candidates.stream().noneMatch(method -> method.lambdaArity() == arity)) {
            throw Fault.illegal("[" + candidates.getFirst().name() + "] takes no lambda of [" + arity + "] parameters")
                    .at(lambda.offset());
        }
        return scope.descend(lambda.offset(), () -> lambdas.apply(lambda));
    }

    private static Method select(List<Method> candidates, @Nullable Object receiver, String kind, String name) {
        if (receiver == null) {
            throw Fault.nullPointer("access " + kind + " [" + name + "] of");
        }
        for (Method candidate : candidates) {
            if (candidate.receiver().includes(receiver)) {
                return candidate;
            }
        }
        throw Fault.illegal("type [" + Type.nameOf(receiver) + "] has no " + kind + " [" + name + "]");
    }
}
