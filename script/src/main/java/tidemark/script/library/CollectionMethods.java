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
import tidemark.script.value.EagerStream;
import tidemark.script.value.MeteredCollections;
import tidemark.script.value.ScriptBudget;
import tidemark.script.value.ScriptType;
import tidemark.script.value.TypeConversions;

/** The methods of lists, of collections in general, and of their iterators. */
final class CollectionMethods {
    static final ImmutableList<ScriptMethod> METHODS = ImmutableList.<ScriptMethod>builder()
            .addAll(new MethodTableBuilder<>(ScriptType.LIST, TypeConversions::list)
                    .add("get", 1, (list, call) -> call.read(list.get(index(list, call))))
                    .add("getLength", 0, (list, call) -> list.size())
                    .add("set", 2, (list, call) -> call.read(list.set(index(list, call), call.value(1))))
                    .addVoid("add", 2, 0, (list, call) -> insert(list, Collections.singleton(call.value(1)), call))
                    .add("addAll", 2, (list, call) -> insert(list, call.collection(1), call))
                    .add(
                            "remove",
                            1,
                            (list, call) ->
                                    call.read(chargedForShift(list, call).remove(index(list, call))))
                    .add("indexOf", 1, (list, call) -> MeteredCollections.indexOf(list, call.value(0), call.budget()))
                    .add("lastIndexOf", 1, CollectionMethods::lastIndexOf)
                    .add("subList", 2, CollectionMethods::subList)
                    .addVoid("sort", 1, 2, (list, call) -> sort(list, call.order(), call.budget()))
                    .addVoid("replaceAll", 1, 1, CollectionMethods::replaceAll)
                    .methods())
            .addAll(new MethodTableBuilder<>(ScriptType.SET, TypeConversions::collection)
                    .add("remove", 1, CollectionMethods::removeFromSet)
                    .methods())
            .addAll(new MethodTableBuilder<>(ScriptType.COLLECTION, TypeConversions::collection)
                    .add("size", 0, (all, call) -> all.size())
                    .add("isEmpty", 0, (all, call) -> all.isEmpty())
                    .add("contains", 1, (all, call) -> MeteredCollections.contains(all, call.value(0), call.budget()))
                    .add("containsAll", 1, CollectionMethods::containsAll)
                    .add("add", 1, (all, call) -> MeteredCollections.add(all, call.value(0), call.budget()))
                    .add("addAll", 1, (all, call) -> MeteredCollections.addAll(all, call.collection(0), call.budget()))
                    .add("removeAll", 1, (all, call) -> removeIf(all, call, one -> isListed(one, call)))
                    .add("retainAll", 1, (all, call) -> removeIf(all, call, one -> !isListed(one, call)))
                    .addWithLambda("removeIf", 1, 1, (all, call) -> removeIf(all, call, call::test))
                    .addVoid("clear", 0, 0, (all, call) -> removeIf(all, call, one -> true))
                    .addVoid("forEach", 1, 1, CollectionMethods::forEach)
                    .add("join", 1, (all, call) -> StringMethods.join(call.string(0), all, call.budget()))
                    .add("iterator", 0, CollectionMethods::iterator)
                    .add("stream", 0, (all, call) -> new EagerStream(MeteredCollections.newList(all, call.budget())))
                    .methods())
            .addAll(new MethodTableBuilder<>(
                            ScriptType.ITERATOR, cursor -> (MeteredIterator) Objects.requireNonNull(cursor))
                    .add("hasNext", 0, (cursor, call) -> cursor.hasNext())
                    .add("next", 0, (cursor, call) -> call.read(cursor.next()))
                    .addVoid("remove", 0, 0, (cursor, call) -> cursor.remove())
                    .methods())
            .build();

    private CollectionMethods() {}

    /** An iterator that charges for the shifting that a removal causes. */
    private static final class MeteredIterator implements Iterator<@Nullable Object> {
        private final Collection<?> collection;
        private final Iterator<?> inner;
        private final ScriptBudget budget;

        MeteredIterator(Collection<?> collection, ScriptBudget budget) {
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
    static void sort(List<?> list, Comparator<@Nullable Object> order, ScriptBudget budget) {
        List<@Nullable Object> sorted = MeteredCollections.newList(list, budget);
        sorted.sort(order);
        for (int i = 0; i < sorted.size(); i++) {
            MeteredCollections.put(list, i, sorted.get(i), budget);
        }
    }

    private static int index(List<?> list, MethodCall call) {
        return MeteredCollections.checkIndex(call.integer(0), list.size());
    }

    private static List<@Nullable Object> chargedForShift(List<?> list, MethodCall call) {
        call.budget().scan(list.size());
        return TypeConversions.list(list);
    }

    private static boolean insert(List<?> list, Collection<?> elements, MethodCall call) {
        call.budget().elements(elements.size());
        return chargedForShift(list, call)
                .addAll(MeteredCollections.checkIndex(call.integer(0), list.size() + 1), elements);
    }

    private static int lastIndexOf(List<?> list, MethodCall call) {
        int fromEnd = MeteredCollections.indexOf(list.reversed(), call.value(0), call.budget());
        return fromEnd < 0 ? -1 : list.size() - 1 - fromEnd;
    }

    private static List<?> subList(List<?> list, MethodCall call) {
        int end = MeteredCollections.checkIndex(call.integer(1), list.size() + 1);
        int begin = MeteredCollections.checkIndex(call.integer(0), end + 1);
        call.budget().entries(1);
        return MeteredSubList.of(TypeConversions.list(list), begin, end, call.budget());
    }

    private static void replaceAll(List<@Nullable Object> list, MethodCall call) {
        for (int i = 0; i < list.size(); i++) {
            list.set(i, call.apply(list.get(i)));
        }
    }

    private static boolean removeFromSet(Collection<?> set, MethodCall call) {
        return MeteredCollections.canHold(set.size(), call.value(0), call.budget()) && set.remove(call.value(0));
    }

    private static boolean containsAll(Collection<?> collection, MethodCall call) {
        return call.collection(0).stream()
                .allMatch(element -> MeteredCollections.contains(collection, element, call.budget()));
    }

    private static boolean isListed(@Nullable Object element, MethodCall call) {
        return MeteredCollections.contains(call.collection(0), element, call.budget());
    }

    private static boolean removeIf(Collection<?> collection, MethodCall call, Predicate<@Nullable Object> filter) {
        call.budget().steps(collection.size());
        return collection.removeIf(filter);
    }

    private static void forEach(Collection<?> collection, MethodCall call) {
        for (Object element : collection) {
            call.apply(element);
        }
    }

    private static MeteredIterator iterator(Collection<?> collection, MethodCall call) {
        call.budget().entries(1);
        return new MeteredIterator(collection, call.budget());
    }
}
