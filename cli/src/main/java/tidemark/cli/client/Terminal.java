package tidemark.cli.client;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.PrintWriter;

/** Where a command talks to its user. Text from files and nodes cannot pass control sequences through it. */
public record Terminal(PrintWriter out, PrintWriter err, boolean showsProgress) {
    private static final CharMatcher CONTROLS = CharMatcher.javaIsoControl();

    public void say(String line) {
        out.println(printable(line));
        out.flush();
    }

    public void warn(String line) {
        // A progress bar may be on the line.
        err.println((showsProgress ? "\r\033[K" : "") + printable(line));
        err.flush();
    }

    /** A negative total is unknown. */
    public ProgressMeter meter(String task, long total, ProgressMeter.Unit unit) {
        return showsProgress ? ProgressMeter.shown(task, total, unit) : ProgressMeter.HIDDEN;
    }

    public static String printable(String text) {
        return CONTROLS.replaceFrom(text, ' ');
    }

    /** The JDK can tell only whether standard input and output are both terminals. */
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
