package tidemark.api.rest.cat;

import com.google.common.base.Splitter;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.health.ByteSize;

/**
 * One column of a {@code _cat} table whose rows have the type {@code R}.
 *
 * @param names the heading, followed by the aliases that the {@code h} and {@code s} parameters accept
 * @param cell returns text, a whole number, a {@link ByteSize}, or null if the value is unknown
 */
record CatColumn<R>(
        List<String> names, String description, boolean shownByDefault, Function<R, @Nullable Object> cell) {

    /** Creates a column that is shown by default. The names are separated by commas. */
    static <R> CatColumn<R> column(String names, String description, Function<R, @Nullable Object> cell) {
        return new CatColumn<>(Splitter.on(',').splitToList(names), description, true, cell);
    }

    /** Creates a column that is shown only when {@code h} asks for it. */
    static <R> CatColumn<R> extra(String names, String description, Function<R, @Nullable Object> cell) {
        return new CatColumn<>(Splitter.on(',').splitToList(names), description, false, cell);
    }

    String heading() {
        return names.getFirst();
    }

    /** Adapts this column to a table whose rows contain an {@code R}. */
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
