package tidemark.script.library;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tidemark.script.value.Containers;
import tidemark.script.value.Fault;
import tidemark.script.value.Sequence;
import tidemark.script.value.Type;

/** The methods of streams. Each stage works on a copy, so it never changes the list that it reads. */
final class StreamMethods {
    static final ImmutableList<Method> ROWS = new Table<List<@Nullable Object>>(
                    Type.STREAM, stream -> ((Sequence) Objects.requireNonNull(stream)).elements())
            .addWithLambda("filter", 1, 1, (all, call) -> filter(all, call, call::test))
            .addWithLambda("map", 1, 1, StreamMethods::map)
            .add("distinct", 0, StreamMethods::distinct)
            .add("sorted", 0, StreamMethods::sorted)
            .addWithLambda("sorted", 1, 2, StreamMethods::sorted)
            .add("limit", 1, (all, call) -> copy(all.subList(0, count(all, call)), call))
            .add("skip", 1, (all, call) -> copy(all.subList(count(all, call), all.size()), call))
            .add("count", 0, (all, call) -> (long) all.size())
            .addWithLambda("anyMatch", 1, 1, (all, call) -> all.stream().anyMatch(call::test))
            .addWithLambda("allMatch", 1, 1, (all, call) -> all.stream().allMatch(call::test))
            .addWithLambda("noneMatch", 1, 1, (all, call) -> all.stream().noneMatch(call::test))
            .addVoid("forEach", 1, 1, (all, call) -> all.forEach(element -> call.apply(element)))
            .add("collect", 1, StreamMethods::collect)
            .rows();

    private StreamMethods() {}

    /** What {@code Collectors.toList()} and {@code Collectors.toSet()} give. */
    enum Collector {
        TO_LIST,
        TO_SET
    }

    private static Sequence copy(List<?> elements, Call call) {
        return new Sequence(Containers.newList(elements, call.budget()));
    }

    private static Sequence filter(List<?> elements, Call call, Predicate<@Nullable Object> wanted) {
        Sequence kept = copy(elements, call);
        kept.elements().removeIf(wanted.negate());
        return kept;
    }

    private static Sequence map(List<?> elements, Call call) {
        Sequence mapped = copy(elements, call);
        mapped.elements().replaceAll(element -> call.apply(element));
        return mapped;
    }

    private static Sequence distinct(List<?> elements, Call call) {
        Collection<@Nullable Object> scalars = Containers.newSet(List.of(), call.budget());
        List<@Nullable Object> containers = new ArrayList<>();
        return filter(elements, call, element -> {
            Collection<@Nullable Object> seen = Containers.isScalar(call.read(element)) ? scalars : containers;
            return !Containers.contains(seen, element, call.budget()) && Containers.add(seen, element, call.budget());
        });
    }

    private static Sequence sorted(List<?> elements, Call call) {
        Sequence sorted = copy(elements, call);
        CollectionMethods.sort(sorted.elements(), call.order(), call.budget());
        return sorted;
    }

    private static int count(List<?> elements, Call call) {
        if (call.whole(0) < 0) {
            throw Fault.illegal("the number of elements must not be negative, but is [" + call.whole(0) + "]");
        }
        return (int) Math.min(elements.size(), call.whole(0));
    }

    private static Object collect(List<?> elements, Call call) {
        if (!(call.value(0) instanceof Collector collector)) {
            throw Fault.cast(Type.nameOf(call.value(0)), "Collector");
        }
        return switch (collector) {
            case TO_LIST -> Containers.newList(elements, call.budget());
            case TO_SET -> Containers.newSet(elements, call.budget());
        };
    }
}
