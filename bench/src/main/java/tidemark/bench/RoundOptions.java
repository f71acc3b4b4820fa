package tidemark.bench;

import static com.google.common.base.Preconditions.checkArgument;

import picocli.CommandLine.Option;

/** The options of every benchmark that say how many rounds to run. */
final class RoundOptions {
    @Option(
            names = "--warm-up",
            paramLabel = "N",
            description = "Rounds that do not count (default: ${DEFAULT-VALUE}).")
    int warmUp = 2;

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds that do (default: ${DEFAULT-VALUE}).")
    int counted = 3;

    void check() {
        checkArgument(warmUp >= 0, "--warm-up must be at least 0");
        checkArgument(counted > 0, "--rounds must be at least 1");
    }
}
