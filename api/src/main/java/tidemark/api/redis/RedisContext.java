package tidemark.api.redis;

import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import tidemark.cluster.exec.ExecService;
import tidemark.core.memory.MemoryBudget;

/**
 * The services and state that all connections of a Redis listener share.
 *
 * @param login the check of credentials, or empty if none are required
 * @param clients the clients that are connected now
 */
record RedisContext(
        KeyService keys,
        ExecService documents,
        MemoryBudget heap,
        Optional<RedisServer.Login> login,
        Collection<RedisClientState> clients,
        int port,
        Instant started) {
    boolean admits(RedisClientState client) {
        return login.isEmpty() || client.isAuthenticated();
    }
}
