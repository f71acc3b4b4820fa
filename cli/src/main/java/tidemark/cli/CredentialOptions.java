package tidemark.cli;

import com.google.common.collect.ImmutableList;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tidemark.core.access.Credential;
import tidemark.core.access.Credential.Scheme;
import tidemark.core.access.Credentials;
import tidemark.core.access.Secret;

/** The flags for credentials. A server uses them to require a login, and a client command to log in. */
public final class CredentialOptions {
    @Option(names = "--user", paramLabel = "NAME", description = "The user that clients log in as.")
    @Nullable
    public String user;

    @Option(names = "--password", paramLabel = "SECRET", description = "The user's password.")
    @Nullable
    String password;

    @Option(names = "--api-key", paramLabel = "ID:KEY", description = "An API key that clients may send.")
    @Nullable
    public String apiKey;

    public Credentials toCredentials() {
        ImmutableList.Builder<Credential> all = ImmutableList.builder();
        if (user != null || password != null) {
            if (user == null || password == null || password.isEmpty()) {
                throw new IllegalArgumentException("--user and --password go together, and neither may be empty");
            }
            if (!user.matches("\\w[\\w.@-]*")) {
                throw new IllegalArgumentException("--user takes letters, digits, '_', '.', '@' and '-'");
            }
            all.add(new Credential(Scheme.BASIC, user, new Secret(password)));
        }
        if (apiKey != null) {
            int colon = apiKey.indexOf(':');
            if (colon < 1 || colon == apiKey.length() - 1) {
                throw new IllegalArgumentException("--api-key takes ID:KEY, not yet in Base64");
            }
            all.add(new Credential(
                    Scheme.API_KEY, apiKey.substring(0, colon), new Secret(apiKey.substring(colon + 1))));
        }
        return new Credentials(all.build());
    }
}
