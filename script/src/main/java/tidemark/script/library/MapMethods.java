package tidemark.script.library;

import com.google.common.collect.ImmutableList;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tidemark.script.value.MeteredCollections;
import tidemark.script.value.ScriptType;
import tidemark.script.value.TypeConversions;

/** The methods of maps and of their entries. */
final class MapMethods {
    static final ImmutableList<ScriptMethod> METHODS = ImmutableList.<ScriptMethod>builder()
            .addAll(new MethodTableBuilder<>(ScriptType.MAP, TypeConversions::map)
                    .add("size", 0, (map, call) -> map.size())
                    .add("isEmpty", 0, (map, call) -> map.isEmpty())
                    .add("containsKey", 1, MapMethods::hasKey)
                    .add(
                            "containsValue",
                            1,
                            (map, call) -> MeteredCollections.contains(map.values(), call.value(0), call.budget()))
                    .add("get", 1, MapMethods::get)
                    .add("getOrDefault", 2, (map, call) -> hasKey(map, call) ? get(map, call) : call.value(1))
                    .add("put", 2, (map, call) -> put(map, call, call.value(1)))
                    .add(
                            "putIfAbsent",
                            2,
                            (map, call) -> get(map, call) == null ? put(map, call, call.value(1)) : get(map, call))
                    .addVoid("putAll", 1, 0, (map, call) -> putAll(map, call))
                    .add("replace", 2, (map, call) -> hasKey(map, call) ? put(map, call, call.value(1)) : null)
                    .add("remove", 1, MapMethods::remove)
                    .addVoid("clear", 0, 0, MapMethods::clear)
                    .add("keySet", 0, (map, call) -> map.keySet())
                    .add("values", 0, (map, call) -> map.values())
                    .add("entrySet", 0, (map, call) -> map.entrySet())
                    .addVoid("forEach", 1, 2, MapMethods::forEach)
                    .addWithLambda("compute", 2, 2, MapMethods::compute)
                    .addWithLambda(
                            "computeIfPresent", 2, 2, (map, call) -> get(map, call) == null ? null : compute(map, call))
                    .addWithLambda("computeIfAbsent", 2, 1, MapMethods::computeIfAbsent)
                    .addWithLambda("merge", 3, 2, MapMethods::merge)
                    .methods())
            .addAll(new MethodTableBuilder<>(ScriptType.ENTRY, TypeConversions::entry)
                    .add("getKey", 0, (entry, call) -> entry.getKey())
                    .add("getValue", 0, (entry, call) -> call.read(entry.getValue()))
                    .add("setValue", 1, (entry, call) -> call.read(entry.setValue(call.value(0))))
                    .methods())
            .build();

    private MapMethods() {}

    static Map<?, ?> putAll(Map<?, ?> map, MethodCall call) {
        Map<?, ?> entries = TypeConversions.map(call.value(0));
        call.budget().steps(entries.size());
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
            MeteredCollections.put(map, entry.getKey(), entry.getValue(), call.budget());
        }
        return map;
    }

    private static boolean hasKey(Map<?, ?> map, MethodCall call) {
        return MeteredCollections.canHold(map.size(), call.value(0), call.budget()) && map.containsKey(call.value(0));
    }

    private static @Nullable Object get(Map<?, ?> map, MethodCall call) {
        return MeteredCollections.get(map, call.value(0), call.budget());
    }

    private static @Nullable Object put(Map<?, ?> map, MethodCall call, @Nullable Object value) {
        return call.read(MeteredCollections.put(map, call.value(0), value, call.budget()));
    }

    private static @Nullable Object remove(Map<?, ?> map, MethodCall call) {
        return hasKey(map, call) ? call.read(map.remove(call.value(0))) : null;
    }

    /**
     * Removes the entries one by one. {@code Map.clear} takes time in proportion to the map's capacity, which is not
     * charged.
     */
    private static void clear(Map<?, ?> map, MethodCall call) {
        call.budget().steps(map.size());
        map.keySet().removeIf(key -> true);
    }

    private static void forEach(Map<?, ?> map, MethodCall call) {
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            call.apply(entry.getKey(), entry.getValue());
        }
    }

    private static @Nullable Object compute(Map<?, ?> map, MethodCall call) {
        return store(map, call, call.apply(call.value(0), get(map, call)));
    }

    private static @Nullable Object computeIfAbsent(Map<?, ?> map, MethodCall call) {
        Object value = get(map, call);
        if (value == null) {
            value = call.apply(call.value(0));
            if (value != null) {
                put(map, call, value);
            }
        }
        return value;
    }

    private static @Nullable Object merge(Map<?, ?> map, MethodCall call) {
        Object old = get(map, call);
        return store(map, call, old == null ? call.value(1) : call.apply(old, call.value(1)));
    }

    /** Stores a computed value, where null means removal. */
    private static @Nullable Object store(Map<?, ?> map, MethodCall call, @Nullable Object value) {
        if (value == null) {
            remove(map, call);
        } else {
            put(map, call, value);
        }
        return value;
    }
}
