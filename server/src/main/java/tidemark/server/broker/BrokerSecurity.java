package tidemark.server.broker;

import static org.apache.kafka.clients.CommonClientConfigs.SECURITY_PROTOCOL_CONFIG;
import static org.apache.kafka.common.config.SaslConfigs.SASL_JAAS_CONFIG;
import static org.apache.kafka.common.config.SaslConfigs.SASL_MECHANISM;
import static tidemark.server.broker.BrokerAuthorizer.NODE_USER;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.network.ListenerName;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import tidemark.core.access.Credentials;
import tidemark.core.access.Secret;
import tidemark.core.log.Topics;
import tidemark.server.broker.BrokerLoginHandler.Login;

/**
 * The settings that make the embedded broker require credentials if the node does. The node's own Kafka clients then
 * log in with a secret that exists only in this process's memory.
 *
 * @param protocol the security protocol of the broker's and the controller's listeners
 * @param broker the settings for the broker
 * @param clients the settings for the node's own Kafka clients
 */
public record BrokerSecurity(SecurityProtocol protocol, Map<String, Object> broker, Map<String, Object> clients) {
    private static final String MECHANISM = "PLAIN";

    public static BrokerSecurity of(Credentials credentials, Optional<Secret> clusterSecret, Topics topics) {
        if (!credentials.areRequired()) {
            return new BrokerSecurity(SecurityProtocol.PLAINTEXT, Map.of(), Map.of());
        }
        SecurityProtocol protocol = SecurityProtocol.SASL_PLAINTEXT;
        Secret own = new Secret(UUID.randomUUID().toString());
        List<Login> ofThisNode = List.of(new Login(NODE_USER, own));
        List<Login> all = new ArrayList<>(ofThisNode);
        clusterSecret.ifPresent(secret -> all.add(new Login(NODE_USER, secret)));
        credentials.all().forEach(client -> all.add(new Login(client.name(), client.secret())));

        Map<String, Object> broker = new HashMap<>();
        broker.put("sasl.enabled.mechanisms", MECHANISM);
        broker.put("sasl.mechanism.inter.broker.protocol", MECHANISM);
        broker.put("sasl.mechanism.controller.protocol", MECHANISM);
        Map.of(protocol.name, all, EmbeddedBroker.CONTROLLER, ofThisNode).forEach((listener, logins) -> {
            String prefix = new ListenerName(listener).saslMechanismConfigPrefix(MECHANISM);
            broker.put(prefix + SASL_JAAS_CONFIG, jaasEntry(own, BrokerLoginHandler.optionFor(logins)));
            broker.put(prefix + "sasl.server.callback.handler.class", BrokerLoginHandler.class.getName());
        });
        broker.put("authorizer.class.name", BrokerAuthorizer.class.getName());
        broker.put(BrokerAuthorizer.PREFIX_SETTING, topics.prefix());
        return new BrokerSecurity(
                protocol,
                broker,
                Map.of(
                        SECURITY_PROTOCOL_CONFIG,
                        protocol.name,
                        SASL_MECHANISM,
                        MECHANISM,
                        SASL_JAAS_CONFIG,
                        jaasEntry(own, "")));
    }

    /** Returns the entry as a {@link Password}, which {@code toString} does not reveal. */
    private static Password jaasEntry(Secret own, String moreOptions) {
        return new Password("%s required username=\"%s\" password=\"%s\" %s;"
                .formatted(PlainLoginModule.class.getName(), NODE_USER, own.reveal(), moreOptions));
    }
}
