package tidemark.script.library;

import com.google.common.collect.ImmutableList;
import java.util.Objects;
import tidemark.script.value.Conversions;
import tidemark.script.value.Type;
import tidemark.script.value.Values;

/** The methods of numbers, and those of every value. */
final class ObjectMethods {
    static final ImmutableList<Method> ROWS = ImmutableList.<Method>builder()
            .addAll(new Table<>(Type.NUMBER, Conversions::number)
                    .add("intValue", 0, (number, call) -> number.intValue())
                    .add("longValue", 0, (number, call) -> number.longValue())
                    .add("floatValue", 0, (number, call) -> number.floatValue())
                    .add("doubleValue", 0, (number, call) -> number.doubleValue())
                    .rows())
            .addAll(new Table<Object>(Type.DEF, Objects::requireNonNull)
                    .add("toString", 0, (value, call) -> Values.text(value, call.budget()))
                    .add("equals", 1, (value, call) -> Values.equal(value, call.value(0), call.budget()))
                    .add("compareTo", 1, ObjectMethods::compareTo)
                    .rows())
            .build();

    private ObjectMethods() {}

    private static int compareTo(Object value, Call call) {
        return Values.compare(value, Conversions.assign(call.value(0), Type.of(value)), call.budget());
    }
}
