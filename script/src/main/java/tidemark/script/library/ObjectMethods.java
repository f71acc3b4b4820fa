package tidemark.script.library;

import com.google.common.collect.ImmutableList;
import java.util.Objects;
import tidemark.script.value.ScriptType;
import tidemark.script.value.TypeConversions;
import tidemark.script.value.ValueOperations;

/** The methods of numbers, and those of every value. */
final class ObjectMethods {
    static final ImmutableList<ScriptMethod> METHODS = ImmutableList.<ScriptMethod>builder()
            .addAll(new MethodTableBuilder<>(ScriptType.NUMBER, TypeConversions::number)
                    .add("intValue", 0, (number, call) -> number.intValue())
                    .add("longValue", 0, (number, call) -> number.longValue())
                    .add("floatValue", 0, (number, call) -> number.floatValue())
                    .add("doubleValue", 0, (number, call) -> number.doubleValue())
                    .methods())
            .addAll(new MethodTableBuilder<Object>(ScriptType.DEF, Objects::requireNonNull)
                    .add("toString", 0, (value, call) -> ValueOperations.text(value, call.budget()))
                    .add("equals", 1, (value, call) -> ValueOperations.equal(value, call.value(0), call.budget()))
                    .add("compareTo", 1, ObjectMethods::compareTo)
                    .methods())
            .build();

    private ObjectMethods() {}

    private static int compareTo(Object value, MethodCall call) {
        return ValueOperations.compare(
                value, TypeConversions.assign(call.value(0), ScriptType.of(value)), call.budget());
    }
}
