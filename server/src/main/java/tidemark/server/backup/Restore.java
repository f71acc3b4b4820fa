package tidemark.server.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import tidemark.api.http.Reply;
import tidemark.core.backup.Manifest;
import tidemark.server.client.Call;
import tidemark.server.client.ClientException;
import tidemark.server.client.Meter;
import tidemark.server.client.NodeClient;
import tidemark.server.client.Terminal;

/** Reads an archive through once, to check it, and then again to restore it. */
public record Restore(NodeClient node, Terminal terminal) {
    public void check(Path file) throws IOException {
        terminal.say(file + " is whole: "
                + Backup.describe(Manifest.decode(verify(file).manifest())) + ".");
    }

    public void readFrom(Path file) throws IOException {
        Archive.Contents checked = verify(file);
        Manifest manifest = Manifest.decode(checked.manifest());
        post("/_restore", checked.manifest());
        try (Meter meter = terminal.meter("Restoring", Files.size(file), Meter.Unit.BYTES)) {
            Archive.Contents sent = Archive.read(
                    file, meter, (partition, page) -> post("/_restore/" + manifest.id() + "/" + partition, page));
            if (!sent.checksum().equals(checked.checksum())) {
                throw new ClientException(file + " changed while it was being restored");
            }
            post("/_restore/_finish", checked.manifest());
        } catch (ClientException e) {
            throw new ClientException(e.getMessage() + ". The restore is unfinished: run it again", e);
        }
        terminal.say("Restored " + Backup.describe(manifest) + ".");
    }

    private Archive.Contents verify(Path file) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new ClientException(file + " is a folder or a pipe, and restore needs a file that it can read twice");
        }
        try (Meter meter = terminal.meter("Checking", Files.size(file), Meter.Unit.BYTES)) {
            return Archive.read(file, meter, (partition, page) -> {});
        }
    }

    private void post(String path, byte[] body) {
        node.send(new Call("POST", path, Reply.Kind.BACKUP, body)).require();
    }
}
