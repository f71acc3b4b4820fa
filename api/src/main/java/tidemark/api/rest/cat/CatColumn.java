package tidemark.api.rest.cat;

import com.google.common.base.Splitter;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.health.ByteSize;

/**
 * One column of a table whose rows are {@code R}s.
 *
 * @param names the heading, then the other names that {@code h} and {@code s} know it by
 * @param cell gives text, a whole number, a {@link ByteSize}, or null for a figure that is unknown
 */
record CatColumn<R>(List<String> names, String description, boolean shownByDefault, Function<R, @Nullable Object> cell) {

    /** The names are separated by commas. */
    static <R> CatColumn<R> column(String names, String description, Function<R, @Nullable Object> cell) {
        return new CatColumn<>(Splitter.on(',').splitToList(names), description, true, cell);
    }

    /** A column that is shown only when {@code h} asks for it. */
    static <R> CatColumn<R> extra(String names, String description, Function<R, @Nullable Object> cell) {
        return new CatColumn<>(Splitter.on(',').splitToList(names), description, false, cell);
    }

    String heading() {
        return names.getFirst();
    }

    /** The same column in a table whose rows hold an {@code R}. */
    <S> CatColumn<S> of(Function<S, R> part) {
        return new CatColumn<>(names, description, shownByDefault, row -> cell.apply(part.apply(row)));
    }

    Comparator<R> order() {
        return (one, other) -> compare(cell.apply(one), cell.apply(other));
    }

    private static int compare(@Nullable Object one, @Nullable Object other) {
        if (one == null || other == null) {
            return Boolean.compare(one != null, other != null);
        }
        if (one instanceof Number left && other instanceof Number right) {
            return Long.compare(left.longValue(), right.longValue());
        }
        if (one instanceof ByteSize left && other instanceof ByteSize right) {
            return Long.compare(left.bytes(), right.bytes());
        }
        return one.toString().compareTo(other.toString());
    }
}
