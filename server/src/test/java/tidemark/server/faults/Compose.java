package tidemark.server.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.Yaml;

/** The environment of each service in {@code docker-compose.yml}, with random values for what {@code .env} must give. */
record Compose(Map<String, Map<String, String>> services, JsonNode file) {
    /** Where every container finds the settings with which a client signs in to the brokers. */
    static final String CLIENT_PROPERTIES = "/kafka-client.properties";

    private static final Path FILE = Path.of("..", "docker-compose.yml");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)[^}]*}");
    private static final String BROKER_PREFIX = "KAFKA_";

    static Compose read() throws IOException {
        Map<String, String> secrets = new HashMap<>();
        Function<String, String> secret =
                name -> secrets.computeIfAbsent(name, unset -> UUID.randomUUID().toString());
        String text = VARIABLE.matcher(Files.readString(FILE))
                .replaceAll(variable -> variable.group().endsWith(":-}") ? "" : secret.apply(variable.group(1)));
        JsonNode file = new ObjectMapper().valueToTree(new Yaml().load(text.replace("$$", "$")));
        Map<String, Map<String, String>> services = new TreeMap<>();
        file.get("services").forEachEntry((name, service) -> {
            Map<String, String> environment = new TreeMap<>();
            service.get("environment").forEachEntry((key, value) -> environment.put(key, value.asText()));
            services.put(name, environment);
        });
        return new Compose(services, file);
    }

    List<String> brokers() {
        return servicesWith("KAFKA_NODE_ID");
    }

    List<String> nodes() {
        return servicesWith("TIDEMARK_KAFKA");
    }

    String get(String service, String variable) {
        return services.get(service).get(variable);
    }

    /** The program and arguments that Docker puts before the service's command. */
    List<String> entrypointOf(String service) {
        return file.at("/services/" + service + "/entrypoint")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    /** A command for {@code sh -c}. */
    String healthCheckOf(String service) {
        return file.at("/services/" + service + "/healthcheck/test/1").asText();
    }

    /** The text of {@link #CLIENT_PROPERTIES}. */
    String clientProperties() {
        return file.at("/configs" + CLIENT_PROPERTIES + "/content").asText();
    }

    /** Returns the broker settings that Kafka's image derives from the variables. */
    Map<String, String> brokerSettings(String broker) {
        Map<String, String> settings = new TreeMap<>();
        services.get(broker).forEach((key, value) -> {
            if (key.startsWith(BROKER_PREFIX)) {
                settings.put(
                        key.substring(BROKER_PREFIX.length())
                                .toLowerCase(Locale.ROOT)
                                .replace('_', '.'),
                        value);
            }
        });
        return settings;
    }

    /** The ports on which the other services call this one. */
    List<Integer> portsOf(String service) {
        return nodes().contains(service)
                ? List.of(Integer.parseInt(get(service, "TIDEMARK_HTTP_PORT")))
                : Splitter.on(',')
                        .splitToStream(get(service, "KAFKA_LISTENERS"))
                        .map(listener -> URI.create(listener).getPort())
                        .toList();
    }

    private List<String> servicesWith(String variable) {
        return services.keySet().stream()
                .filter(name -> get(name, variable) != null)
                .toList();
    }
}
