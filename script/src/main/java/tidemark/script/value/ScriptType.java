package tidemark.script.value;

import com.google.common.collect.ImmutableList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The types that a script can name. The numeric primitives are declared in order of widening. */
public enum ScriptType {
    BOOLEAN(Boolean.class, "boolean"),
    BYTE(Byte.class, "byte"),
    SHORT(Short.class, "short"),
    CHAR(Character.class, "char"),
    INT(Integer.class, "int"),
    LONG(Long.class, "long"),
    FLOAT(Float.class, "float"),
    DOUBLE(Double.class, "double"),
    BOXED_BOOLEAN(Boolean.class, "Boolean"),
    BOXED_BYTE(Byte.class, "Byte"),
    BOXED_SHORT(Short.class, "Short"),
    BOXED_CHAR(Character.class, "Character"),
    BOXED_INT(Integer.class, "Integer"),
    BOXED_LONG(Long.class, "Long"),
    BOXED_FLOAT(Float.class, "Float"),
    BOXED_DOUBLE(Double.class, "Double"),
    STRING(String.class, "String"),
    STRING_BUILDER(StringBuilder.class, "StringBuilder"),
    NUMBER(Number.class, "Number"),
    LIST(List.class, "List", "ArrayList"),
    SET(Set.class, "Set", "HashSet", "LinkedHashSet"),
    COLLECTION(Collection.class, "Collection", "Iterable"),
    MAP(Map.class, "Map", "HashMap", "LinkedHashMap"),
    ENTRY(Map.Entry.class, "Map.Entry"),
    ITERATOR(Iterator.class, "Iterator"),
    STREAM(EagerStream.class, "Stream"),
    DEF(Object.class, "def", "Object");

    private static final ImmutableList<ScriptType> ALL = ImmutableList.copyOf(values());

    private final Class<?> representation;
    private final ImmutableList<String> names;

    ScriptType(Class<?> representation, String... names) {
        this.representation = representation;
        this.names = ImmutableList.copyOf(names);
    }

    public static Optional<ScriptType> named(String name) {
        return ALL.stream().filter(type -> type.names.contains(name)).findFirst();
    }

    /** Returns the most exact type of a value; boxed values count as primitives, and null as {@code def}. */
    public static ScriptType of(@Nullable Object value) {
        for (int i = 0; i < ALL.size(); i++) {
            if (ALL.get(i).includes(value)) {
                return ALL.get(i);
            }
        }
        return DEF;
    }

    /** Returns what an error message calls the type of a value. */
    public static String nameOf(@Nullable Object value) {
        return value == null ? "null" : of(value).toString();
    }

    public boolean includes(@Nullable Object value) {
        return representation.isInstance(value);
    }

    public boolean isPrimitive() {
        return compareTo(DOUBLE) <= 0;
    }

    public boolean isNumeric() {
        return isPrimitive() && this != BOOLEAN;
    }

    public boolean isWhole() {
        return isNumeric() && compareTo(LONG) <= 0;
    }

    /** Returns whether Java turns this primitive into the other without a cast. */
    public boolean widensTo(ScriptType other) {
        return this == other || (isNumeric() && other.isNumeric() && other != CHAR && compareTo(other) < 0);
    }

    /** Returns the type in which Java computes with this numeric type and another. */
    public ScriptType promotedWith(ScriptType other) {
        ScriptType wider = compareTo(other) > 0 ? this : other;
        return wider.compareTo(INT) > 0 ? wider : INT;
    }

    /** Returns what a variable holds before it is assigned. */
    public @Nullable Object initialValue() {
        if (isNumeric()) {
            return TypeConversions.cast(0, this);
        }
        return this == BOOLEAN ? false : null;
    }

    @Override
    public String toString() {
        return names.getFirst();
    }
}
