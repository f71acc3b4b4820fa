package tidemark.bench.report;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Renders the results as a Markdown table, padded so that it reads well in a terminal too. */
public final class MarkdownTable {
    private MarkdownTable() {}

    public static String of(List<String> servers, List<ResultRow> rows) {
        List<List<String>> lines = new ArrayList<>();
        lines.add(line(
                "workload",
                servers.stream().map(name -> List.of(name, "spread")).toList(),
                "ratio"));
        for (ResultRow row : rows) {
            lines.add(line(
                    row.title(),
                    row.cells().stream()
                            .map(cell -> List.of(cell.text(), cell.spread()))
                            .toList(),
                    row.ratioText()));
        }
        int[] widths = IntStream.range(0, lines.getFirst().size())
                .map(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
        List<String> text = lines.stream()
                .map(line -> join(
                        widths,
                        column -> column == 0
                                ? Strings.padEnd(line.get(column), widths[column], ' ')
                                : Strings.padStart(line.get(column), widths[column], ' ')))
                .collect(Collectors.toCollection(ArrayList::new));
        text.add(1, join(widths, column -> "-".repeat(widths[column] - 1) + (column == 0 ? "-" : ":")));
        return String.join("", text);
    }

    private static List<String> line(String title, List<List<String>> servers, String ratio) {
        List<String> line = new ArrayList<>(List.of(title));
        servers.forEach(line::addAll);
        if (servers.size() == 2) {
            line.add(ratio);
        }
        return line;
    }

    private static String join(int[] widths, IntFunction<String> cell) {
        return IntStream.range(0, widths.length).mapToObj(cell).collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
