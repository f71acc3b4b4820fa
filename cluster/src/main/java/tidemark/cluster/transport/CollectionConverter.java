package tidemark.cluster.transport;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Converts decoded lists, sets and maps to the collection types that a method or a record declares. */
final class CollectionConverter {
    private static final Map<Class<?>, UnaryOperator<Object>> CONVERSIONS = Map.of(
            ImmutableList.class, value -> ImmutableList.copyOf((Collection<?>) value),
            ImmutableSet.class, value -> ImmutableSet.copyOf((Collection<?>) value),
            ImmutableMap.class, value -> ImmutableMap.copyOf((Map<?, ?>) value),
            ImmutableSortedMap.class, value -> ImmutableSortedMap.copyOf((Map<?, ?>) value),
            SortedSet.class, value -> new TreeSet<>((Collection<?>) value),
            SortedMap.class, value -> new TreeMap<>((Map<?, ?>) value));

    private CollectionConverter() {}

    static @Nullable Object[] fit(List<@Nullable Object> values, Class<?>[] declared) {
        @Nullable Object[] fitted = new Object[values.size()];
        for (int i = 0; i < fitted.length; i++) {
            Object value = values.get(i);
            fitted[i] = value == null
                    ? null
                    : CONVERSIONS
                            .getOrDefault(declared[i], UnaryOperator.identity())
                            .apply(value);
        }
        return fitted;
    }
}
