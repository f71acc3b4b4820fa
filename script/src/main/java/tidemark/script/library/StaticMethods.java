package tidemark.script.library;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.script.library.StreamMethods.Collector;
import tidemark.script.value.Containers;
import tidemark.script.value.Conversions;
import tidemark.script.value.Fault;
import tidemark.script.value.Type;
import tidemark.script.value.Values;

/** Static methods and constructors. As in Painless, {@code Math} works in doubles: {@code Math.max(1, 2)} is 2.0. */
final class StaticMethods {
    private static final int STEPS_OF_A_FUNCTION = 4;
    private static final int LONGEST_NUMBER = 1000;

    static final ImmutableList<Method> ROWS = ImmutableList.of(
            unary("abs", StrictMath::abs),
            unary("signum", StrictMath::signum),
            unary("floor", StrictMath::floor),
            unary("ceil", StrictMath::ceil),
            unary("rint", StrictMath::rint),
            unary("sqrt", StrictMath::sqrt),
            unary("cbrt", StrictMath::cbrt),
            unary("exp", StrictMath::exp),
            unary("log", StrictMath::log),
            unary("log10", StrictMath::log10),
            unary("log1p", StrictMath::log1p),
            unary("sin", StrictMath::sin),
            unary("cos", StrictMath::cos),
            unary("tan", StrictMath::tan),
            unary("asin", StrictMath::asin),
            unary("acos", StrictMath::acos),
            unary("atan", StrictMath::atan),
            unary("toRadians", StrictMath::toRadians),
            unary("toDegrees", StrictMath::toDegrees),
            binary("min", StrictMath::min),
            binary("max", StrictMath::max),
            binary("pow", StrictMath::pow),
            binary("hypot", StrictMath::hypot),
            binary("atan2", StrictMath::atan2),
            row("Math.round", 1, Type.LONG, call -> StrictMath.round(call.real(0))),
            row("Integer.parseInt", 1, Type.INT, call -> parse(call, Integer::valueOf)),
            row("Integer.valueOf", 1, Type.DEF, call -> call.integer(0)),
            row("Integer.toString", 1, Type.STRING, call -> Values.text(call.integer(0), call.budget())),
            row("Integer.min", 2, Type.INT, call -> Math.min(call.integer(0), call.integer(1))),
            row("Integer.max", 2, Type.INT, call -> Math.max(call.integer(0), call.integer(1))),
            row("Integer.compare", 2, Type.INT, call -> Integer.compare(call.integer(0), call.integer(1))),
            row("Long.parseLong", 1, Type.LONG, call -> parse(call, Long::valueOf)),
            row("Long.valueOf", 1, Type.DEF, call -> call.whole(0)),
            row("Long.toString", 1, Type.STRING, call -> Values.text(call.whole(0), call.budget())),
            row("Long.min", 2, Type.LONG, call -> Math.min(call.whole(0), call.whole(1))),
            row("Long.max", 2, Type.LONG, call -> Math.max(call.whole(0), call.whole(1))),
            row("Long.compare", 2, Type.INT, call -> Long.compare(call.whole(0), call.whole(1))),
            row("Float.parseFloat", 1, Type.FLOAT, call -> parse(call, Float::valueOf)),
            row("Double.parseDouble", 1, Type.DOUBLE, call -> parse(call, Double::valueOf)),
            row("Double.valueOf", 1, Type.DEF, call -> call.real(0)),
            row("Double.toString", 1, Type.STRING, call -> Values.text(call.real(0), call.budget())),
            row("Double.isNaN", 1, Type.BOOLEAN, call -> Double.isNaN(call.real(0))),
            row("Double.compare", 2, Type.INT, call -> Double.compare(call.real(0), call.real(1))),
            row(
                    "Boolean.parseBoolean",
                    1,
                    Type.BOOLEAN,
                    call -> call.value(0) != null && Boolean.parseBoolean(call.string(0))),
            row("String.valueOf", 1, Type.STRING, call -> Values.text(call.value(0), call.budget())),
            row(
                    "String.join",
                    2,
                    Type.STRING,
                    call -> StringMethods.join(call.string(0), call.collection(1), call.budget())),
            row("Objects.equals", 2, Type.BOOLEAN, call -> Values.equal(call.value(0), call.value(1), call.budget())),
            row("Objects.isNull", 1, Type.BOOLEAN, call -> call.value(0) == null),
            row("Objects.nonNull", 1, Type.BOOLEAN, call -> call.value(0) != null),
            row("Arrays.asList", 1, Type.LIST, call -> Conversions.list(call.value(0))),
            row("Collections.emptyList", 0, Type.LIST, call -> Containers.newList(List.of(), call.budget())),
            row("Collections.singletonList", 1, Type.LIST, call -> Containers.newList(call.arguments(), call.budget())),
            row("Collections.singleton", 1, Type.SET, call -> Containers.newSet(call.arguments(), call.budget())),
            row("Collections.sort", 1, Type.DEF, call -> sort(call, natural(call))),
            new Method(Type.DEF, "Collections.sort", 2, 2, Type.DEF, call -> sort(call, call.order())),
            row("Collections.reverse", 1, Type.DEF, StaticMethods::reverse),
            row("Collections.min", 1, Type.DEF, call -> call.read(Collections.min(call.collection(0), natural(call)))),
            row("Collections.max", 1, Type.DEF, call -> call.read(Collections.max(call.collection(0), natural(call)))),
            row("Collectors.toList", 0, Type.DEF, call -> Collector.TO_LIST),
            row("Collectors.toSet", 0, Type.DEF, call -> Collector.TO_SET),
            row("new ArrayList", 0, Type.LIST, call -> Containers.newList(List.of(), call.budget())),
            row("new ArrayList", 1, Type.LIST, call -> Containers.newList(call.collection(0), call.budget())),
            row("new HashSet", 0, Type.SET, StaticMethods::newSet),
            row("new HashSet", 1, Type.SET, StaticMethods::newSet),
            row("new LinkedHashSet", 0, Type.SET, StaticMethods::newSet),
            row("new LinkedHashSet", 1, Type.SET, StaticMethods::newSet),
            row("new HashMap", 0, Type.MAP, StaticMethods::newMap),
            row("new HashMap", 1, Type.MAP, StaticMethods::newMap),
            row("new LinkedHashMap", 0, Type.MAP, StaticMethods::newMap),
            row("new LinkedHashMap", 1, Type.MAP, StaticMethods::newMap),
            row("new StringBuilder", 0, Type.STRING_BUILDER, call -> newBuilder("", call)),
            row("new StringBuilder", 1, Type.STRING_BUILDER, call -> newBuilder(call.string(0), call)));

    private StaticMethods() {}

    private static Method row(String name, int arity, Type returns, Method.Body body) {
        return new Method(Type.DEF, name, arity, 0, returns, body);
    }

    private static Method unary(String name, DoubleUnaryOperator function) {
        return row("Math." + name, 1, Type.DOUBLE, call -> {
            call.budget().steps(STEPS_OF_A_FUNCTION);
            return function.applyAsDouble(call.real(0));
        });
    }

    private static Method binary(String name, DoubleBinaryOperator function) {
        return row("Math." + name, 2, Type.DOUBLE, call -> {
            call.budget().steps(STEPS_OF_A_FUNCTION);
            return function.applyAsDouble(call.real(0), call.real(1));
        });
    }

    private static Object parse(Call call, Function<String, Object> parser) {
        String text = call.string(0);
        call.budget().steps(text.length());
        Fault refusal = Fault.of(
                "number_format_exception", "For input string: \"" + Ascii.truncate(text, LONGEST_NUMBER, "...") + "\"");
        if (text.length() > LONGEST_NUMBER) {
            throw refusal;
        }
        try {
            return parser.apply(text);
        } catch (NumberFormatException e) {
            throw refusal;
        }
    }

    private static Comparator<@Nullable Object> natural(Call call) {
        return (left, right) -> Values.compare(left, right, call.budget());
    }

    private static @Nullable Object sort(Call call, Comparator<@Nullable Object> order) {
        CollectionMethods.sort(Conversions.list(call.value(0)), order, call.budget());
        return null;
    }

    private static @Nullable Object reverse(Call call) {
        List<?> list = Conversions.list(call.value(0));
        call.budget().steps(list.size());
        Collections.reverse(list);
        return null;
    }

    private static Object newSet(Call call) {
        return Containers.newSet(call.arguments().isEmpty() ? List.of() : call.collection(0), call.budget());
    }

    private static Object newMap(Call call) {
        Map<?, ?> map = Containers.newMap(call.budget());
        return call.arguments().isEmpty() ? map : MapMethods.putAll(map, call);
    }

    private static Object newBuilder(String start, Call call) {
        call.budget().entries(1);
        return StringMethods.append(new StringBuilder(), start, call.budget());
    }
}
