package tidemark.script.library;

import java.util.AbstractList;
import java.util.Collection;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tidemark.script.value.ScriptBudget;
import tidemark.script.value.ScriptException;

/**
 * The live view that {@code subList} returns. Unlike the JDK's view, it charges for shifting the elements of the
 * backing list.
 */
final class MeteredSubList extends AbstractList<@Nullable Object> implements RandomAccess {
    private static final int MAX_DEPTH = 8;

    private final List<@Nullable Object> backingList;
    private final List<@Nullable Object> view;
    private final int depth;
    private final ScriptBudget budget;

    private MeteredSubList(
            List<@Nullable Object> backingList, List<@Nullable Object> view, int depth, ScriptBudget budget) {
        this.backingList = backingList;
        this.view = view;
        this.depth = depth;
        this.budget = budget;
    }

    static MeteredSubList of(List<@Nullable Object> list, int begin, int end, ScriptBudget budget) {
        if (!(list instanceof MeteredSubList outer)) {
            return new MeteredSubList(list, list.subList(begin, end), 1, budget);
        }
        // A change goes through every view between this one and the list.
        if (outer.depth == MAX_DEPTH) {
            throw ScriptException.illegal(
                    "[subList] may be nested at most " + MAX_DEPTH + " deep; copy the list first");
        }
        return new MeteredSubList(outer.backingList, outer.view.subList(begin, end), outer.depth + 1, budget);
    }

    @Override
    public int size() {
        return view.size();
    }

    @Override
    public @Nullable Object get(int index) {
        return view.get(index);
    }

    @Override
    public @Nullable Object set(int index, @Nullable Object element) {
        return view.set(index, element);
    }

    @Override
    public void add(int index, @Nullable Object element) {
        budget.scan(backingList.size());
        view.add(index, element);
    }

    @Override
    public @Nullable Object remove(int index) {
        budget.scan(backingList.size());
        return view.remove(index);
    }

    @Override
    public boolean addAll(int index, Collection<?> elements) {
        budget.scan(backingList.size());
        return view.addAll(index, elements);
    }

    @Override
    public boolean removeIf(Predicate<? super @Nullable Object> filter) {
        budget.scan(backingList.size());
        return view.removeIf(filter);
    }
}
