package tidemark.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import tidemark.cli.client.ClientException;
import tidemark.cli.client.NodeClient;
import tidemark.cli.client.Terminal;

/** The base of the commands that call a running node. Its result is the exit status. */
abstract class ClientCommand implements Callable<Integer> {
    @Mixin
    ClientOptions client = new ClientOptions();

    @Spec
    @Nullable
    CommandSpec spec;

    abstract int run(NodeClient node, Terminal terminal) throws IOException;

    @Override
    public Integer call() throws IOException {
        CommandLine command = requireNonNull(spec).commandLine();
        Terminal terminal = new Terminal(command.getOut(), command.getErr(), Terminal.isStandardError());
        try (NodeClient node = client.connect(terminal)) {
            return run(node, terminal);
        } catch (NoSuchFileException e) {
            throw new ClientException("there is no file or folder " + e.getFile(), e);
        } catch (AccessDeniedException e) {
            throw new ClientException("no permission for " + e.getFile(), e);
        }
    }
}
