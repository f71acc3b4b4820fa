package tidemark.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tidemark.cli.client.ClientException;
import tidemark.cli.client.NodeClient;
import tidemark.cli.client.Terminal;

/** The flags of every command that calls a running node. */
final class ClientOptions {
    private static final Pattern CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

    @Option(names = "--url", paramLabel = "URL", description = "The node's REST API (default: http://127.0.0.1:9200).")
    String url = "http://127.0.0.1:9200";

    @Mixin
    CredentialOptions credentials = new CredentialOptions();

    @Option(
            names = "--tls-ca",
            paramLabel = "FILE",
            description = "The PEM certificates to trust (default: the JDK's).")
    @Nullable
    Path tlsAuthority;

    NodeClient connect(Terminal terminal) {
        return new NodeClient(
                address(),
                credentials.toCredentials(),
                Optional.ofNullable(tlsAuthority).map(ClientOptions::trusting),
                terminal);
    }

    private static SSLContext trusting(Path authority) {
        try {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null);
            // The file may hold a key too, which the JDK's reader does not pass over.
            String certificates = CERTIFICATE
                    .matcher(Files.readString(authority, ISO_8859_1))
                    .results()
                    .map(MatchResult::group)
                    .collect(joining("\n"));
            InputStream pem = new ByteArrayInputStream(certificates.getBytes(ISO_8859_1));
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                trusted.setCertificateEntry("authority-" + trusted.size(), certificate);
            }
            if (trusted.size() == 0) {
                throw new CertificateException("the file has none");
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read a TLS file: " + e);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("--tls-ca must hold PEM certificates (" + e.getMessage() + ")");
        }
    }

    /** Validates the URL. No error message repeats it, because it may hold a password. */
    private URI address() {
        if (url.contains("@")) {
            throw new ClientException("--url takes no credentials: set TIDEMARK_USER and TIDEMARK_PASSWORD");
        }
        if (!url.matches("https?://([A-Za-z0-9.-]+|\\[[0-9A-Fa-f:.]+])(:\\d{1,5})?(/[\\w/.-]*)?")) {
            throw new ClientException("--url takes an address such as http://127.0.0.1:9200");
        }
        return URI.create(url);
    }
}
