package tidemark.cli;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tidemark.cli.backup.BackupDownloader;
import tidemark.cli.client.NodeClient;
import tidemark.cli.client.Terminal;

@Command(
        name = "backup",
        description = "Write all that a running node or cluster holds, as of one moment, to an archive.")
public final class BackupCommand extends ClientCommand {
    @Parameters(paramLabel = "FILE", description = "The archive to make. It must not exist.")
    Path file = Path.of("");

    @Override
    int run(NodeClient node, Terminal terminal) throws IOException {
        new BackupDownloader(node, terminal).writeTo(file);
        return 0;
    }
}
