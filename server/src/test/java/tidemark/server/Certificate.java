package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A self-signed certificate for {@code localhost} and its key, as PEM files. */
record Certificate(Path file, Path key) {
    private static final String KEYTOOL =
            "-J-XX:TieredStopAtLevel=1 -genkeypair -alias node -keyalg EC -storepass unused"
                    + " -dname CN=localhost -ext san=dns:localhost -keystore";

    static Certificate create(Path folder) throws IOException, GeneralSecurityException, InterruptedException {
        Path made = Files.createDirectories(folder).resolve("node.p12");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(Splitter.on(' ').splitToList(KEYTOOL));
        command.add(made.toString());
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        char[] password = "unused".toCharArray();
        KeyStore store = KeyStore.getInstance(made.toFile(), password);
        return new Certificate(
                write(
                        folder.resolve("node.crt"),
                        "CERTIFICATE",
                        store.getCertificate("node").getEncoded()),
                write(
                        folder.resolve("node.key"),
                        "PRIVATE KEY",
                        store.getKey("node", password).getEncoded()));
    }

    private static Path write(Path file, String label, byte[] content) throws IOException {
        String text = Base64.getMimeEncoder().encodeToString(content);
        return Files.write(file, List.of("-----BEGIN " + label + "-----", text, "-----END " + label + "-----"));
    }
}
