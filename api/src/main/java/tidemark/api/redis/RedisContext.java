package tidemark.api.redis;

import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import tidemark.cluster.exec.ExecService;
import tidemark.core.memory.MemoryBudget;

/**
 * What all connections of a listener share.
 *
 * @param login empty where every client is admitted
 * @param clients those connected now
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
