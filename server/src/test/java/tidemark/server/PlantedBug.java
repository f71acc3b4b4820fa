package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** A one-line change that breaks the product, to show that the simulation or the fault suite notices. */
public enum PlantedBug {
    READS_WITHOUT_A_LEASE(
            "topology/runtime/OwnerLease", "return confirmSince(now - DURATION.toNanos());", "return CONFIRMED;"),
    /** The lease is checked against the time of the read before, so a pause between the two goes unnoticed. */
    LEASE_CHECKED_BEFORE_THE_READ(
            "topology/runtime/OwnerLease",
            "CompletableFuture<Void> confirm() {\n        long now = environment.nanoTime();",
            "Long last; CompletableFuture<Void> confirm() {"
                    + " long now = last == null ? environment.nanoTime() : last; last = environment.nanoTime();"),
    SUCCESSOR_DOES_NOT_WAIT(
            "topology/runtime/PartitionRuntime", "OwnerLease.withDriftMargin(OwnerLease.DURATION)", "Duration.ZERO"),
    RESEND_APPLIES_TWICE("topology/machine/PartitionMachine", "if (!envelope.resendable()) {", "if (true) {"),
    CATALOG_CHANGES_UNDER_A_LEASE("topology/runtime/CatalogLeases", "return silent.isEmpty() ?", "return true ?"),
    SEARCH_SKIPS_THE_WAIT(
            "cluster/search/ConsistentCuts", ".thenApply(ShardProgress::lastChange)", ".thenApply(reached -> -1L)"),
    SEARCH_SKIPS_THE_CUT(
            "cluster/search/ConsistentCuts",
            "return progress.size() <= 1",
            "return progress.size() > 1 || progress.size() <= 1");

    private final String type;
    private final String right;
    private final String wrong;

    PlantedBug(String type, String right, String wrong) {
        this.type = type;
        this.right = right;
        this.wrong = wrong;
    }

    /** Compiles the broken class into the folder, which must then come first on the class path. */
    public Path compileInto(Path folder) throws IOException {
        Path original = Path.of("..", type.substring(0, type.indexOf('/')), "src/main/java/tidemark", type + ".java");
        String source = Files.readString(original);
        assertThat(source).as("the source of %s", type).containsOnlyOnce(right);
        Path broken = Files.writeString(
                Files.createDirectories(folder).resolve(original.getFileName()), source.replace(right, wrong));
        String classPath = System.getProperty("java.class.path");
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", classPath, "-d", folder.toString(), broken.toString());
        assertThat(status).as("compiling the planted bug").isZero();
        return folder;
    }
}
