package tidemark.api.redis;

import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import tidemark.api.heap.HeapBudget;
import tidemark.api.write.ExecService;

/**
 * What all connections of a listener share.
 *
 * @param login empty where every client is admitted
 * @param clients those connected now
 */
record Surroundings(
        KeyService keys,
        ExecService documents,
        HeapBudget heap,
        Optional<RedisServer.Login> login,
        Collection<Client> clients,
        int port,
        Instant started) {
    boolean admits(Client client) {
        return login.isEmpty() || client.isAuthenticated();
    }
}
