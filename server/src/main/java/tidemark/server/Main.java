package tidemark.server;

import java.io.IOException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import tidemark.server.demo.Demo;
import tidemark.server.node.Node;
import tidemark.server.node.StartupException;

/** The {@code tidemark} command. */
@Command(
        name = "tidemark",
        description = "A document store and search engine on Kafka, with the Elasticsearch REST API.",
        footer = "%nEvery flag is also a variable: TIDEMARK_HTTP_PORT for --http-port.",
        scope = ScopeType.INHERIT)
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setDefaultValueProvider(Main::fromEnvironment)
                .setExecutionExceptionHandler(Main::report)
                .execute(arguments));
    }

    @Command(description = "Run a node in the foreground.")
    void start(@Mixin NodeOptions options) throws StartupException, IOException, InterruptedException {
        Foreground.run(
                options.toSettings(),
                (node, out) -> out.println("Try: curl -X PUT '" + node.url()
                        + "/notes/_doc/1?pretty' -H 'Content-Type: application/json' -d '{\"text\": \"hello\"}'"));
    }

    @Command(description = "Run a node in the foreground, load sample listings and print what to try.")
    void demo(@Mixin NodeOptions options) throws StartupException, IOException, InterruptedException {
        Foreground.run(options.toSettings(), (node, out) -> Demo.run(node.url(), out));
    }

    private static @Nullable String fromEnvironment(ArgSpec argument) {
        return argument instanceof OptionSpec option && !option.usageHelp()
                ? System.getenv("TIDEMARK_"
                        + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT))
                : null;
    }

    private static int report(Exception failure, CommandLine command, ParseResult parsed) {
        LoggerFactory.getLogger(Main.class).error("Stopping", failure);
        command.getErr()
                .println("tidemark: "
                        + (failure instanceof StartupException ? failure.getMessage() : Node.summary(failure)));
        return CommandLine.ExitCode.SOFTWARE;
    }
}
