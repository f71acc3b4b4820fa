package tidemark.cli.client;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.PrintWriter;

/**
 * Prints a command's messages. It replaces control characters, so that text from files and nodes cannot send escape
 * sequences to the terminal.
 */
public record Terminal(PrintWriter out, PrintWriter err, boolean showsProgress) {
    private static final CharMatcher CONTROLS = CharMatcher.javaIsoControl();

    public void say(String line) {
        out.println(printable(line));
        out.flush();
    }

    public void warn(String line) {
        // The line is cleared first, since a progress bar may be on it.
        err.println((showsProgress ? "\r\033[K" : "") + printable(line));
        err.flush();
    }

    /** Starts a progress bar. A negative total means that the total is unknown. */
    public ProgressMeter meter(String task, long total, ProgressMeter.Unit unit) {
        return showsProgress ? ProgressMeter.shown(task, total, unit) : ProgressMeter.HIDDEN;
    }

    public static String printable(String text) {
        return CONTROLS.replaceFrom(text, ' ');
    }

    /**
     * Returns whether standard error is a terminal. This runs {@code test}, because the JDK can tell only whether
     * standard input and output both are.
     */
    public static boolean isStandardError() {
        try {
            return new ProcessBuilder("test", "-t", "2")
                            .redirectError(ProcessBuilder.Redirect.INHERIT)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException e) {
            return false;
        }
    }
}
