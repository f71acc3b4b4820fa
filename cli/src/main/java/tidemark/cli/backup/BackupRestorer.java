package tidemark.cli.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import tidemark.cli.client.ClientException;
import tidemark.cli.client.NodeClient;
import tidemark.cli.client.NodeRequest;
import tidemark.cli.client.ProgressMeter;
import tidemark.cli.client.Terminal;
import tidemark.core.backup.BackupManifest;

/** Restores a backup file. It reads the archive once to check it, and then again to upload it. */
public record BackupRestorer(NodeClient node, Terminal terminal) {
    public void check(Path file) throws IOException {
        terminal.say(file + " is whole: "
                + BackupDownloader.describe(BackupManifest.decode(verify(file).manifest())) + ".");
    }

    public void readFrom(Path file) throws IOException {
        BackupArchive.Contents checked = verify(file);
        BackupManifest manifest = BackupManifest.decode(checked.manifest());
        post("/_restore", checked.manifest());
        try (ProgressMeter meter = terminal.meter("Restoring", Files.size(file), ProgressMeter.Unit.BYTES)) {
            BackupArchive.Contents sent = BackupArchive.read(
                    file, meter, (partition, page) -> post("/_restore/" + manifest.id() + "/" + partition, page));
            if (!sent.checksum().equals(checked.checksum())) {
                throw new ClientException(file + " changed while it was being restored");
            }
            post("/_restore/_finish", checked.manifest());
        } catch (ClientException e) {
            throw new ClientException(e.getMessage() + ". The restore is unfinished: run it again", e);
        }
        terminal.say("Restored " + BackupDownloader.describe(manifest) + ".");
    }

    private BackupArchive.Contents verify(Path file) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new ClientException(file + " is a folder or a pipe, and restore needs a file that it can read twice");
        }
        try (ProgressMeter meter = terminal.meter("Checking", Files.size(file), ProgressMeter.Unit.BYTES)) {
            return BackupArchive.read(file, meter, (partition, page) -> {});
        }
    }

    private void post(String path, byte[] body) {
        node.send(new NodeRequest("POST", path, BackupManifest.MEDIA_TYPE, body))
                .require();
    }
}
