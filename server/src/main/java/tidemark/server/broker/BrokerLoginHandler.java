package tidemark.server.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.plain.PlainAuthenticateCallback;
import tidemark.core.access.Secret;

/**
 * Checks SASL PLAIN logins for the embedded broker, which loads this class by name. Kafka's own handler allows one
 * password for each name, but a user and an API key may share a name. This handler is configured with digests, so no
 * client's secret enters the broker's settings.
 */
public final class BrokerLoginHandler implements AuthenticateCallbackHandler {
    private static final String OPTION = "accepted";

    private List<HashCode> accepted = List.of();

    record Login(String name, Secret secret) {}

    /** Returns the JAAS option that makes a listener accept these logins. */
    static String optionFor(List<Login> logins) {
        return logins.stream()
                .map(login -> digestOf(login.name(), login.secret().reveal()).toString())
                .collect(Collectors.joining(",", OPTION + "=\"", "\""));
    }

    @Override
    public void configure(Map<String, ?> settings, String mechanism, List<AppConfigurationEntry> entries) {
        accepted = Splitter.on(',')
                .splitToStream(String.valueOf(entries.getFirst().getOptions().get(OPTION)))
                .map(HashCode::fromString)
                .toList();
    }

    @Override
    public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
        String name = "";
        for (Callback callback : callbacks) {
            switch (callback) {
                case NameCallback given -> name = given.getDefaultName();
                case PlainAuthenticateCallback check ->
                    check.authenticated(accepted.contains(digestOf(name, new String(check.password()))));
                default -> throw new UnsupportedCallbackException(callback);
            }
        }
    }

    @Override
    public void close() {}

    /** SASL PLAIN forbids NUL in names and passwords, so two different logins never give the same joined text. */
    private static HashCode digestOf(String name, String secret) {
        return Hashing.sha256().hashString(name + '\0' + secret, UTF_8);
    }
}
