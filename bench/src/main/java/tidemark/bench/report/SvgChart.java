package tidemark.bench.report;

import com.google.common.xml.XmlEscapers;
import java.util.List;
import java.util.Locale;

/**
 * Draws an SVG chart that compares two servers. Each ratio is a bar on a logarithmic scale, so twice as good and half
 * as good are equally long.
 */
public final class SvgChart {
    private static final int WIDTH = 1000;
    private static final int TOP = 84;
    private static final int ROW_HEIGHT = 24;
    private static final int FIRST_VALUES = 410;
    private static final int SECOND_VALUES = 510;
    private static final int MIDDLE = 760;
    private static final int REACH = 180;
    private static final String BETTER = "#0b7285";
    private static final String WORSE = "#d9480f";

    private final StringBuilder svg = new StringBuilder();
    private final int bottom;
    /** How many times the ratio doubles between the middle and the edge. */
    private final int doublings;

    private SvgChart(List<ResultRow> rows) {
        bottom = TOP + rows.size() * ROW_HEIGHT;
        doublings = (int) Math.ceil(rows.stream()
                .flatMapToDouble(row -> row.ratio().stream())
                .map(ratio -> Math.abs(log2(ratio)))
                .reduce(1, Math::max));
    }

    public static String of(String first, String second, List<ResultRow> rows) {
        SvgChart chart = new SvgChart(rows);
        chart.drawFrame(first, second);
        for (int at = 0; at < rows.size(); at++) {
            chart.draw(rows.get(at), TOP + at * ROW_HEIGHT);
        }
        return String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %1$d %2$d" width="%1$d" height="%2$d" \
                font-family="sans-serif" font-size="13" fill="#212529">
                <rect width="100%%" height="100%%" fill="white"/>
                %3$s</svg>
                """, WIDTH, chart.bottom + 36, chart.svg);
    }

    private void drawFrame(String first, String second) {
        text(16, 26, "start", "A: " + first);
        text(16, 46, "start", "B: " + second);
        text(FIRST_VALUES, TOP - 10, "end", "A");
        text(SECOND_VALUES, TOP - 10, "end", "B");
        text(MIDDLE - 10, TOP - 10, "end", "B is better");
        text(MIDDLE + 10, TOP - 10, "start", "A is better");
        for (int step = -doublings; step <= doublings; step++) {
            int x = MIDDLE + REACH * step / doublings;
            box(x, TOP, 1, bottom - TOP, step == 0 ? "#212529" : "#dee2e6");
            text(x, bottom + 18, "middle", (step < 0 ? "1/" : "") + (1L << Math.abs(step)));
        }
    }

    private void draw(ResultRow row, int top) {
        int baseline = top + 17;
        text(16, baseline, "start", row.title());
        text(FIRST_VALUES, baseline, "end", row.cells().getFirst().text());
        text(SECOND_VALUES, baseline, "end", row.cells().getLast().text());
        row.ratio().ifPresent(ratio -> {
            int end = MIDDLE + (int) Math.round(REACH * log2(ratio) / doublings);
            boolean better = ratio >= 1;
            box(Math.min(MIDDLE, end), top + 4, Math.abs(end - MIDDLE), ROW_HEIGHT - 8, better ? BETTER : WORSE);
            text(better ? end + 6 : end - 6, baseline, better ? "start" : "end", row.ratioText());
        });
    }

    private void text(int x, int y, String anchor, String content) {
        svg.append(String.format(
                Locale.ROOT,
                "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n",
                x,
                y,
                anchor,
                XmlEscapers.xmlContentEscaper().escape(content)));
    }

    private void box(int x, int y, int width, int height, String colour) {
        svg.append(String.format(
                Locale.ROOT,
                "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n",
                x,
                y,
                width,
                height,
                colour));
    }

    private static double log2(double ratio) {
        return Math.log(ratio) / Math.log(2);
    }
}
