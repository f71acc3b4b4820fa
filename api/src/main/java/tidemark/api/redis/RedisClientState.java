package tidemark.api.redis;

import tidemark.api.redis.wire.RespVersion;

/**
 * The state of one Redis connection, such as its name and database. Only the connection's thread changes it, but {@code
 * CLIENT LIST} reads it from any thread.
 */
final class RedisClientState {
    private final long id;
    private final String address;
    private volatile RespVersion protocol = RespVersion.RESP2;
    private volatile int database;
    private volatile String name = "";
    private volatile String library = "";
    private volatile String libraryVersion = "";
    private boolean authenticated;

    RedisClientState(long id, String address) {
        this.id = id;
        this.address = address;
    }

    long id() {
        return id;
    }

    RespVersion protocol() {
        return protocol;
    }

    int protocolVersion() {
        return protocol == RespVersion.RESP2 ? 2 : 3;
    }

    int database() {
        return database;
    }

    String name() {
        return name;
    }

    boolean isAuthenticated() {
        return authenticated;
    }

    void setProtocol(RespVersion chosen) {
        protocol = chosen;
    }

    void select(int chosen) {
        database = chosen;
    }

    void setName(String chosen) {
        name = chosen;
    }

    void setLibrary(String chosen) {
        library = chosen;
    }

    void setLibraryVersion(String chosen) {
        libraryVersion = chosen;
    }

    void authenticate() {
        authenticated = true;
    }

    void reset() {
        protocol = RespVersion.RESP2;
        database = 0;
        name = "";
        authenticated = false;
    }

    String describe() {
        return "id=" + id + " addr=" + address + " name=" + name + " db=" + database + " resp=" + protocolVersion()
                + " lib-name=" + library + " lib-ver=" + libraryVersion + "\n";
    }
}
