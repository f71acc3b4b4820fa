package tidemark.cli;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tidemark.cli.client.NodeClient;
import tidemark.cli.client.Terminal;
import tidemark.cli.transfer.IndexExporter;

@Command(name = "export", description = "Write an index to standard output as NDJSON, one line a document.")
public final class ExportCommand extends ClientCommand {
    @Option(names = "--index", required = true, paramLabel = "NAME", description = "An index, an alias or a pattern.")
    String index = "";

    @Override
    int run(NodeClient node, Terminal terminal) throws IOException {
        // System.out would hide a full disk or a closed pipe.
        OutputStream out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);
        new IndexExporter(node, terminal, index).writeTo(out);
        return 0;
    }
}
