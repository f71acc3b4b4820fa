package tidemark.cli;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tidemark.cli.backup.BackupRestorer;
import tidemark.cli.client.NodeClient;
import tidemark.cli.client.Terminal;

@Command(name = "restore", description = "Load a backup into a running node or cluster that has never held data.")
public final class RestoreCommand extends ClientCommand {
    @Parameters(paramLabel = "FILE", description = "An archive that backup made.")
    Path file = Path.of("");

    @Option(names = "--check", description = "Only check that the archive is whole. This calls no node.")
    boolean onlyCheck;

    @Override
    int run(NodeClient node, Terminal terminal) throws IOException {
        BackupRestorer restore = new BackupRestorer(node, terminal);
        if (onlyCheck) {
            restore.check(file);
        } else {
            restore.readFrom(file);
        }
        return 0;
    }
}
