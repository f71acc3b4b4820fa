package tidemark.server.node;

import static org.apache.kafka.clients.CommonClientConfigs.SECURITY_PROTOCOL_CONFIG;
import static org.apache.kafka.common.config.SaslConfigs.SASL_JAAS_CONFIG;
import static org.apache.kafka.common.config.SaslConfigs.SASL_MECHANISM;
import static tidemark.server.node.BrokerAuthorizer.NODE_USER;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.network.ListenerName;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import tidemark.core.access.Secret;
import tidemark.core.log.Topics;
import tidemark.server.node.BrokerLogins.Login;

/**
 * The settings that make the embedded broker ask for credentials if the node does. The node's own clients then sign in
 * with a secret that exists only in this process's memory.
 *
 * @param protocol of both listeners
 * @param broker what the broker is given
 * @param clients what the node's own clients are given
 */
record BrokerSecurity(SecurityProtocol protocol, Map<String, Object> broker, Map<String, Object> clients) {
    private static final String MECHANISM = "PLAIN";

    static BrokerSecurity of(AccessSettings access, Topics topics) {
        if (!access.credentials().areRequired()) {
            return new BrokerSecurity(SecurityProtocol.PLAINTEXT, Map.of(), Map.of());
        }
        SecurityProtocol protocol = SecurityProtocol.SASL_PLAINTEXT;
        Secret own = new Secret(UUID.randomUUID().toString());
        List<Login> ofThisNode = List.of(new Login(NODE_USER, own));
        List<Login> all = new ArrayList<>(ofThisNode);
        access.clusterSecret().ifPresent(secret -> all.add(new Login(NODE_USER, secret)));
        access.credentials().all().forEach(client -> all.add(new Login(client.name(), client.secret())));

        Map<String, Object> broker = new HashMap<>();
        broker.put("sasl.enabled.mechanisms", MECHANISM);
        broker.put("sasl.mechanism.inter.broker.protocol", MECHANISM);
        broker.put("sasl.mechanism.controller.protocol", MECHANISM);
        Map.of(protocol.name, all, EmbeddedBroker.CONTROLLER, ofThisNode).forEach((listener, logins) -> {
            String prefix = new ListenerName(listener).saslMechanismConfigPrefix(MECHANISM);
            broker.put(prefix + SASL_JAAS_CONFIG, jaasEntry(own, BrokerLogins.optionFor(logins)));
            broker.put(prefix + "sasl.server.callback.handler.class", BrokerLogins.class.getName());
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

    /** A {@link Password} hides from {@code toString}. */
    private static Password jaasEntry(Secret own, String moreOptions) {
        return new Password("%s required username=\"%s\" password=\"%s\" %s;"
                .formatted(PlainLoginModule.class.getName(), NODE_USER, own.reveal(), moreOptions));
    }
}
