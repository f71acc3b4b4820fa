package tidemark.server;

import static org.apache.kafka.common.config.SaslConfigs.SASL_JAAS_CONFIG;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;

/**
 * Reads the file given as {@code --kafka-config}. The file may hold only settings for connecting and logging in,
 * because Tidemark's guarantees depend on the other client settings. Secrets are returned as Kafka's {@link Password}s,
 * which {@code toString} does not reveal.
 */
final class KafkaConfigFile {
    private static final List<String> ALLOWED = List.of(
            "security.",
            "sasl.",
            "ssl.",
            "socket.connection.",
            "reconnect.",
            "client.dns.lookup",
            "connections.max.idle.ms",
            "metadata.max.age.ms",
            "send.buffer.bytes",
            "receive.buffer.bytes");

    /**
     * Errors quote only names that look like settings. Any other may be part of a secret that was wrapped onto its own
     * line.
     */
    private static final Pattern SAFE_TO_SHOW = Pattern.compile("acks|retries|[a-z]+(\\.[a-z]+)+");

    private KafkaConfigFile() {}

    static ImmutableMap<String, Object> read(Path file) {
        Properties properties = load(file);
        Map<String, ConfigDef.ConfigKey> known = AdminClientConfig.configDef().configKeys();
        ImmutableMap.Builder<String, Object> settings = ImmutableMap.builder();
        for (String name : ImmutableSortedSet.copyOf(properties.stringPropertyNames())) {
            ConfigDef.ConfigKey key = known.get(name);
            if (key == null || ALLOWED.stream().noneMatch(name::startsWith)) {
                throw refusal(file, name);
            }
            String value = properties.getProperty(name);
            if (name.equals(SASL_JAAS_CONFIG)) {
                checkLogin(file, value);
            }
            settings.put(name, key.type() == ConfigDef.Type.PASSWORD ? new Password(value) : value);
        }
        return settings.buildOrThrow();
    }

    private static Properties load(Path file) {
        try (Reader text = Files.newBufferedReader(file)) {
            Properties properties = new Properties();
            properties.load(text);
            return properties;
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read --kafka-config: " + e);
        }
    }

    /** Checks the JAAS entry here, because Kafka's own error message would quote it with the password. */
    private static void checkLogin(Path file, String login) {
        try {
            JaasContext.loadClientContext(Map.of(SASL_JAAS_CONFIG, new Password(login)));
        } catch (RuntimeException quotesTheSecret) {
            throw new IllegalArgumentException(SASL_JAAS_CONFIG + " in " + file
                    + " must be one allowed login module, as in: MODULE required username=\"...\" password=\"...\";");
        }
    }

    private static IllegalArgumentException refusal(Path file, String name) {
        return new IllegalArgumentException(
                SAFE_TO_SHOW.matcher(name).matches()
                        ? file + " may not set " + name + ": only Kafka's settings for connecting are taken, such as"
                                + " security.protocol, sasl.* and ssl.*"
                        : file + " has a line that is no Kafka setting; end a line with \\ if its value goes on");
    }
}
