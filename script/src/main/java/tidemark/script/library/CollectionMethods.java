package tidemark.script.library;

import com.google.common.collect.ImmutableList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tidemark.script.value.Budget;
import tidemark.script.value.Containers;
import tidemark.script.value.Conversions;
import tidemark.script.value.Sequence;
import tidemark.script.value.Type;

/** The methods of lists, of collections in general, and of their iterators. */
final class CollectionMethods {
    static final ImmutableList<Method> ROWS = ImmutableList.<Method>builder()
            .addAll(new Table<>(Type.LIST, Conversions::list)
                    .add("get", 1, (list, call) -> call.read(list.get(index(list, call))))
                    .add("getLength", 0, (list, call) -> list.size())
                    .add("set", 2, (list, call) -> call.read(list.set(index(list, call), call.value(1))))
                    .addVoid("add", 2, 0, (list, call) -> insert(list, Collections.singleton(call.value(1)), call))
                    .add("addAll", 2, (list, call) -> insert(list, call.collection(1), call))
                    .add(
                            "remove",
                            1,
                            (list, call) -> call.read(shifted(list, call).remove(index(list, call))))
                    .add("indexOf", 1, (list, call) -> Containers.indexOf(list, call.value(0), call.budget()))
                    .add("lastIndexOf", 1, CollectionMethods::lastIndexOf)
                    .add("subList", 2, CollectionMethods::subList)
                    .addVoid("sort", 1, 2, (list, call) -> sort(list, call.order(), call.budget()))
                    .addVoid("replaceAll", 1, 1, CollectionMethods::replaceAll)
                    .rows())
            .addAll(new Table<>(Type.SET, Conversions::collection)
                    .add("remove", 1, CollectionMethods::removeFromSet)
                    .rows())
            .addAll(new Table<>(Type.COLLECTION, Conversions::collection)
                    .add("size", 0, (all, call) -> all.size())
                    .add("isEmpty", 0, (all, call) -> all.isEmpty())
                    .add("contains", 1, (all, call) -> Containers.contains(all, call.value(0), call.budget()))
                    .add("containsAll", 1, CollectionMethods::containsAll)
                    .add("add", 1, (all, call) -> Containers.add(all, call.value(0), call.budget()))
                    .add("addAll", 1, (all, call) -> Containers.addAll(all, call.collection(0), call.budget()))
                    .add("removeAll", 1, (all, call) -> removeIf(all, call, one -> isListed(one, call)))
                    .add("retainAll", 1, (all, call) -> removeIf(all, call, one -> !isListed(one, call)))
                    .addWithLambda("removeIf", 1, 1, (all, call) -> removeIf(all, call, call::test))
                    .addVoid("clear", 0, 0, (all, call) -> removeIf(all, call, one -> true))
                    .addVoid("forEach", 1, 1, CollectionMethods::forEach)
                    .add("join", 1, (all, call) -> StringMethods.join(call.string(0), all, call.budget()))
                    .add("iterator", 0, CollectionMethods::iterator)
                    .add("stream", 0, (all, call) -> new Sequence(Containers.newList(all, call.budget())))
                    .rows())
            .addAll(new Table<>(Type.ITERATOR, cursor -> (Cursor) Objects.requireNonNull(cursor))
                    .add("hasNext", 0, (cursor, call) -> cursor.hasNext())
                    .add("next", 0, (cursor, call) -> call.read(cursor.next()))
                    .addVoid("remove", 0, 0, (cursor, call) -> cursor.remove())
                    .rows())
            .build();

    private CollectionMethods() {}

    /** An iterator that charges for the shifting that a removal causes. */
    private static final class Cursor implements Iterator<@Nullable Object> {
        private final Collection<?> collection;
        private final Iterator<?> inner;
        private final Budget budget;

        Cursor(Collection<?> collection, Budget budget) {
            this.collection = collection;
            this.inner = collection.iterator();
            this.budget = budget;
        }

        @Override
        public boolean hasNext() {
            return inner.hasNext();
        }

        @Override
        public @Nullable Object next() {
            return inner.next();
        }

        @Override
        public void remove() {
            budget.scan(collection instanceof List ? collection.size() : 0);
            inner.remove();
        }
    }

    /** Sorts a copy, so that a comparator which changes the list cannot disturb the sort. */
    static void sort(List<?> list, Comparator<@Nullable Object> order, Budget budget) {
        List<@Nullable Object> sorted = Containers.newList(list, budget);
        sorted.sort(order);
        for (int i = 0; i < sorted.size(); i++) {
            Containers.put(list, i, sorted.get(i), budget);
        }
    }

    private static int index(List<?> list, Call call) {
        return Containers.checkIndex(call.integer(0), list.size());
    }

    private static List<@Nullable Object> shifted(List<?> list, Call call) {
        call.budget().scan(list.size());
        return Conversions.list(list);
    }

    private static boolean insert(List<?> list, Collection<?> elements, Call call) {
        call.budget().elements(elements.size());
        return shifted(list, call).addAll(Containers.checkIndex(call.integer(0), list.size() + 1), elements);
    }

    private static int lastIndexOf(List<?> list, Call call) {
        int fromEnd = Containers.indexOf(list.reversed(), call.value(0), call.budget());
        return fromEnd < 0 ? -1 : list.size() - 1 - fromEnd;
    }

    private static List<?> subList(List<?> list, Call call) {
        int end = Containers.checkIndex(call.integer(1), list.size() + 1);
        int begin = Containers.checkIndex(call.integer(0), end + 1);
        call.budget().entries(1);
        return Window.of(Conversions.list(list), begin, end, call.budget());
    }

    private static void replaceAll(List<@Nullable Object> list, Call call) {
        for (int i = 0; i < list.size(); i++) {
            list.set(i, call.apply(list.get(i)));
        }
    }

    private static boolean removeFromSet(Collection<?> set, Call call) {
        return Containers.canHold(set.size(), call.value(0), call.budget()) && set.remove(call.value(0));
    }

    private static boolean containsAll(Collection<?> collection, Call call) {
        return call.collection(0).stream().allMatch(element -> Containers.contains(collection, element, call.budget()));
    }

    private static boolean isListed(@Nullable Object element, Call call) {
        return Containers.contains(call.collection(0), element, call.budget());
    }

    private static boolean removeIf(Collection<?> collection, Call call, Predicate<@Nullable Object> doomed) {
        call.budget().steps(collection.size());
        return collection.removeIf(doomed);
    }

    private static void forEach(Collection<?> collection, Call call) {
        for (Object element : collection) {
            call.apply(element);
        }
    }

    private static Cursor iterator(Collection<?> collection, Call call) {
        call.budget().entries(1);
        return new Cursor(collection, call.budget());
    }
}
