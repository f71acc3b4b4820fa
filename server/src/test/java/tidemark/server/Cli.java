package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.util.stream.Stream;

/** Runs a {@code tidemark} client command in this process. */
public record Cli(int status, String out, String err) {
    public static Cli run(URI node, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.concat(Stream.of(arguments), Stream.of("--url", node.toString()))
                        .toArray(String[]::new));
        return new Cli(status, out.toString(), err.toString());
    }

    @CanIgnoreReturnValue
    public Cli expect(int wanted) {
        assertThat(status).as("exit status after %s%s", out, err).isEqualTo(wanted);
        return this;
    }
}
