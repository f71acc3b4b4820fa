package tidemark.script;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.SpellingHints;
import tidemark.script.library.MethodCall;
import tidemark.script.library.ScriptAllowlist;
import tidemark.script.library.ScriptMethod;
import tidemark.script.syntax.Expression;
import tidemark.script.value.MeteredCollections;
import tidemark.script.value.ScriptBudget;
import tidemark.script.value.ScriptException;
import tidemark.script.value.ScriptType;

/**
 * Compiles field accesses, method calls and constructor calls, by looking them up in the {@link ScriptAllowlist}.
 */
final class CallCompiler {
    private final CompilerScope scope;
    private final Function<Expression, CompiledExpression> compiler;
    private final Function<Expression.Lambda, CompiledExpression> lambdas;

    CallCompiler(
            CompilerScope scope,
            Function<Expression, CompiledExpression> compiler,
            Function<Expression.Lambda, CompiledExpression> lambdas) {
        this.scope = scope;
        this.compiler = compiler;
        this.lambdas = lambdas;
    }

    static List<@Nullable Object> evaluate(List<CompiledExpression> codes, ExecutionFrame frame) {
        List<@Nullable Object> values = new ArrayList<>(codes.size());
        for (CompiledExpression code : codes) {
            values.add(code.evaluate(frame));
        }
        return values;
    }

    /**
     * Compiles a field access, which is a map lookup, a constant or a getter: {@code entry.key} is
     * {@code entry.getKey()}.
     */
    CompiledExpression field(Expression.Field field) {
        String name = field.name();
        if (field.target() instanceof Expression.Name owner && isClass(owner)) {
            String fullName = owner.name() + "." + name;
            Object constant = ScriptAllowlist.constant(fullName)
                    .orElseThrow(() -> ScriptException.illegal("cannot resolve symbol [" + fullName + "]")
                            .at(owner.offset()));
            return new CompiledExpression(ScriptType.of(constant), frame -> constant);
        }
        CompiledExpression target = compiler.apply(field.target());
        String property = Ascii.toUpperCase(name.charAt(0)) + name.substring(1);
        List<ScriptMethod> getters = ScriptAllowlist.methods((name.equals("empty") ? "is" : "get") + property, 0);
        return new CompiledExpression(ScriptType.DEF, frame -> {
            Object receiver = target.evaluate(frame);
            ScriptBudget budget = frame.step(field.offset());
            if (receiver instanceof Map) {
                return MeteredCollections.get(receiver, name, budget);
            }
            return receiver == null && field.nullSafe()
                    ? null
                    : select(getters, receiver, "field", name).body().run(new MethodCall(receiver, List.of(), budget));
        });
    }

    CompiledExpression invoke(Expression.Invoke invoke) {
        if (invoke.target() instanceof Expression.Name owner && isClass(owner)) {
            return callStatic(owner.name() + "." + invoke.name(), invoke.arguments(), owner.offset());
        }
        CompiledExpression target = compiler.apply(invoke.target());
        List<ScriptMethod> candidates = find(invoke.name(), invoke.arguments().size(), invoke.offset());
        List<CompiledExpression> arguments = arguments(invoke.arguments(), candidates);
        return new CompiledExpression(ScriptType.DEF, frame -> {
            Object receiver = target.evaluate(frame);
            if (receiver == null && invoke.nullSafe()) {
                return null;
            }
            MethodCall call = new MethodCall(receiver, evaluate(arguments, frame), frame.step(invoke.offset()));
            return select(candidates, receiver, "method", invoke.name()).body().run(call);
        });
    }

    CompiledExpression construct(Expression.New construction) {
        return callStatic("new " + construction.type(), construction.arguments(), construction.offset());
    }

    private CompiledExpression callStatic(String name, List<Expression> given, int offset) {
        List<ScriptMethod> candidates = find(name, given.size(), offset);
        List<CompiledExpression> arguments = arguments(given, candidates);
        ScriptMethod method = candidates.getFirst();
        return new CompiledExpression(
                method.returns(),
                frame -> method.body().run(new MethodCall(null, evaluate(arguments, frame), frame.step(offset))));
    }

    private boolean isClass(Expression.Name name) {
        return !scope.has(name.name()) && Ascii.isUpperCase(name.name().charAt(0));
    }

    private static List<ScriptMethod> find(String name, int arity, int offset) {
        List<ScriptMethod> candidates = ScriptAllowlist.methods(name, arity);
        if (candidates.isEmpty()) {
            String hint = ScriptAllowlist.methodNames().contains(name)
                    ? ""
                    : SpellingHints.hint(name, ScriptAllowlist.methodNames());
            throw ScriptException.illegal(
                            "unknown or unsupported method [" + name + "] with [" + arity + "] arguments" + hint)
                    .at(offset);
        }
        return candidates;
    }

    /**
     * Compiles the arguments. A lambda is allowed only if every candidate method calls it, so that a script can never
     * store one.
     */
    private List<CompiledExpression> arguments(List<Expression> given, List<ScriptMethod> candidates) {
        List<CompiledExpression> arguments = new ArrayList<>();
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

    private CompiledExpression lambda(Expression.Lambda lambda, List<ScriptMethod> candidates) {
        int arity = lambda.parameters().size();
        if (candidates.stream().noneMatch(method -> method.lambdaArity() == arity)) {
            throw ScriptException.illegal(
                            "[" + candidates.getFirst().name() + "] takes no lambda of [" + arity + "] parameters")
                    .at(lambda.offset());
        }
        return scope.descend(lambda.offset(), () -> lambdas.apply(lambda));
    }

    private static ScriptMethod select(
            List<ScriptMethod> candidates, @Nullable Object receiver, String kind, String name) {
        if (receiver == null) {
            throw ScriptException.nullPointer("access " + kind + " [" + name + "] of");
        }
        for (ScriptMethod candidate : candidates) {
            if (candidate.receiver().includes(receiver)) {
                return candidate;
            }
        }
        throw ScriptException.illegal("type [" + ScriptType.nameOf(receiver) + "] has no " + kind + " [" + name + "]");
    }
}
