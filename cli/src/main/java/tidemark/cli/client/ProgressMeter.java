package tidemark.cli.client;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows a progress bar on standard error, unless it is hidden. Closing leaves the bar on the screen. */
public final class ProgressMeter implements AutoCloseable {
    public static final ProgressMeter HIDDEN = new ProgressMeter(null);

    private static final int WIDTH = 79;
    private static final int REDRAW_MILLIS = 200;

    public enum Unit {
        BYTES,
        ITEMS
    }

    private final @Nullable ProgressBar bar;

    private ProgressMeter(@Nullable ProgressBar bar) {
        this.bar = bar;
    }

    static ProgressMeter shown(String task, long total, Unit unit) {
        ProgressBarBuilder bar = new ProgressBarBuilder()
                .setTaskName(task)
                .setInitialMax(total)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(REDRAW_MILLIS)
                .setConsumer(new ConsoleProgressBarConsumer(System.err, WIDTH));
        if (unit == Unit.BYTES) {
            bar = total < 0 || total >= 10 << 20 ? bar.setUnit(" MiB", 1 << 20) : bar.setUnit(" KiB", 1 << 10);
        }
        return new ProgressMeter(bar.build());
    }

    public void add(long amount) {
        if (bar != null) {
            bar.stepBy(amount);
        }
    }

    /** Wraps a stream so that reads into an array advance the bar. Single-byte reads and skips are not counted. */
    public InputStream watching(InputStream in) {
        return new FilterInputStream(in) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = super.read(into, offset, length);
                add(Math.max(0, count));
                return count;
            }
        };
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
        }
    }
}
