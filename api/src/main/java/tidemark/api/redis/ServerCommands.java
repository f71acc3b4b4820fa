package tidemark.api.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tidemark.core.keys.Glob;
import tidemark.core.keys.KeyLimits;
import tidemark.core.keys.KeyName;
import tidemark.core.keys.RedisArguments;
import tidemark.core.keys.RedisReply;

/**
 * Implements the commands that describe the server, such as INFO and CONFIG GET. They omit the fields of Redis that do
 * not apply to Tidemark.
 */
final class ServerCommands {
    /** The Redis version that the replies match. Clients choose features by it. */
    static final String REDIS_VERSION = "8.0.0";

    private static final ImmutableMap<String, String> SETTINGS = ImmutableMap.of(
            "appendonly", "yes",
            "appendfsync", "always",
            "save", "",
            "databases", Integer.toString(KeyName.DATABASES),
            "maxclients", Integer.toString(RedisServer.MAX_CLIENTS),
            "maxmemory", "0",
            "maxmemory-policy", "noeviction",
            "proto-max-bulk-len", Integer.toString(KeyLimits.MAX_STRING_BYTES),
            "client-query-buffer-limit", Integer.toString(KeyLimits.MAX_REQUEST_BYTES),
            "timeout", "0");

    private ServerCommands() {}

    static RedisReply time() {
        Instant now = Instant.now();
        long micros = now.get(ChronoField.MICRO_OF_SECOND);
        return RedisReply.array(
                List.of(RedisReply.of(Long.toString(now.getEpochSecond())), RedisReply.of(Long.toString(micros))));
    }

    static RedisReply clients(LocalCommandCall call) {
        return new RedisReply.Verbatim(call.context().clients().stream()
                .sorted(Comparator.comparingLong(RedisClientState::id))
                .map(RedisClientState::describe)
                .collect(Collectors.joining()));
    }

    static RedisReply config(LocalCommandCall call) {
        List<Glob> patterns = call.arguments().stream()
                .map(pattern -> new Glob(
                        Ascii.toLowerCase(RedisArguments.shown(pattern)).getBytes(ISO_8859_1), steps -> {}))
                .toList();
        return new RedisReply.Many(
                RedisReply.Shape.MAP,
                SETTINGS.entrySet().stream()
                        .filter(setting -> patterns.stream()
                                .anyMatch(pattern ->
                                        pattern.matches(setting.getKey().getBytes(US_ASCII))))
                        .flatMap(setting ->
                                Stream.of(RedisReply.of(setting.getKey()), RedisReply.of(setting.getValue())))
                        .toList());
    }

    static RedisReply info(LocalCommandCall call) {
        Set<String> asked =
                call.arguments().stream().map(RedisArguments::keyword).collect(Collectors.toSet());
        boolean all =
                asked.isEmpty() || Stream.of("ALL", "DEFAULT", "EVERYTHING").anyMatch(asked::contains);
        return new RedisReply.Verbatim(sections(call.context()).entrySet().stream()
                .filter(section -> all || asked.contains(Ascii.toUpperCase(section.getKey())))
                .map(section -> "# " + section.getKey() + "\r\n" + String.join("\r\n", section.getValue()) + "\r\n")
                .collect(Collectors.joining("\r\n")));
    }

    private static ImmutableMap<String, List<String>> sections(RedisContext context) {
        return ImmutableMap.of(
                "Server",
                        List.of(
                                "redis_version:" + REDIS_VERSION,
                                "server_name:tidemark",
                                "redis_mode:standalone",
                                "process_id:" + ProcessHandle.current().pid(),
                                "tcp_port:" + context.port(),
                                "uptime_in_seconds:"
                                        + Duration.between(context.started(), Instant.now())
                                                .toSeconds()),
                "Clients",
                        List.of(
                                "connected_clients:" + context.clients().size(),
                                "maxclients:" + RedisServer.MAX_CLIENTS),
                "Persistence", List.of("loading:0"),
                "Replication", List.of("role:master"),
                "Cluster", List.of("cluster_enabled:0"));
    }
}
