package tidemark.api.rest.cat;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.health.ByteSize;

/** Prints cells in aligned columns, with numbers on the right and text on the left. */
final class TextGrid {
    private TextGrid() {}

    /** Prints the rows, below a line of headings if there are any. */
    static String print(List<String> headings, List<List<@Nullable Object>> rows) {
        List<List<@Nullable Object>> lines = new ArrayList<>(rows);
        if (!headings.isEmpty()) {
            lines.addFirst(new ArrayList<>(headings));
        }
        int columns = lines.isEmpty() ? 0 : lines.getFirst().size();
        int[] widths = new int[columns];
        boolean[] figures = new boolean[columns];
        for (List<@Nullable Object> line : lines) {
            for (int i = 0; i < columns; i++) {
                widths[i] =
                        Math.max(widths[i], Objects.toString(line.get(i), "").length());
                figures[i] |= line.get(i) instanceof Number || line.get(i) instanceof ByteSize;
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<@Nullable Object> line : lines) {
            for (int i = 0; i < columns; i++) {
                String cell = Objects.toString(line.get(i), "");
                boolean last = i == columns - 1;
                text.append(
                                figures[i]
                                        ? Strings.padStart(cell, widths[i], ' ')
                                        : Strings.padEnd(cell, last ? 0 : widths[i], ' '))
                        .append(last ? '\n' : ' ');
            }
        }
        return text.toString();
    }
}
