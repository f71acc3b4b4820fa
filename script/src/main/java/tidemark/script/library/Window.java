package tidemark.script.library;

import java.util.AbstractList;
import java.util.Collection;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tidemark.script.value.Budget;
import tidemark.script.value.Fault;

/**
 * The live view that {@code subList} returns. Unlike the JDK's view, it charges for shifting the elements of the
 * backing list.
 */
final class Window extends AbstractList<@Nullable Object> implements RandomAccess {
    private static final int MAX_DEPTH = 8;

    private final List<@Nullable Object> whole;
    private final List<@Nullable Object> part;
    private final int depth;
    private final Budget budget;

    private Window(List<@Nullable Object> whole, List<@Nullable Object> part, int depth, Budget budget) {
        this.whole = whole;
        this.part = part;
        this.depth = depth;
        this.budget = budget;
    }

    static Window of(List<@Nullable Object> list, int begin, int end, Budget budget) {
        if (!(list instanceof Window outer)) {
            return new Window(list, list.subList(begin, end), 1, budget);
        }
        // A change goes through every view between this one and the list.
        if (outer.depth == MAX_DEPTH) {
            throw Fault.illegal("[subList] may be nested at most " + MAX_DEPTH + " deep; copy the list first");
        }
        return new Window(outer.whole, outer.part.subList(begin, end), outer.depth + 1, budget);
    }

    @Override
    public int size() {
        return part.size();
    }

    @Override
    public @Nullable Object get(int index) {
        return part.get(index);
    }

    @Override
    public @Nullable Object set(int index, @Nullable Object element) {
        return part.set(index, element);
    }

    @Override
    public void add(int index, @Nullable Object element) {
        budget.scan(whole.size());
        part.add(index, element);
    }

    @Override
    public @Nullable Object remove(int index) {
        budget.scan(whole.size());
        return part.remove(index);
    }

    @Override
    public boolean addAll(int index, Collection<?> elements) {
        budget.scan(whole.size());
        return part.addAll(index, elements);
    }

    @Override
    public boolean removeIf(Predicate<? super @Nullable Object> doomed) {
        budget.scan(whole.size());
        return part.removeIf(doomed);
    }
}
