package tidemark.api.rest.documents;

import java.time.Duration;
import java.util.List;
import tidemark.api.http.Params;
import tidemark.api.write.RefreshPolicy;
import tidemark.core.error.ErrorType;

/** What a request wants to have happened before its writes are answered, and how long it will wait. */
public record Acknowledgement(RefreshPolicy refresh, Duration timeout) {
    public static final List<String> PARAMS = List.of("refresh", "timeout", "wait_for_active_shards");

    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(1);

    public static Acknowledgement of(Params params) {
        requireActiveShards(params);
        Duration timeout =
                params.duration("timeout").filter(given -> !given.isNegative()).orElse(DEFAULT_TIMEOUT);
        return new Acknowledgement(refresh(params.string("refresh", "false")), timeout);
    }

    private static RefreshPolicy refresh(String value) {
        return switch (value) {
            case "false" -> RefreshPolicy.NONE;
            case "true", "" -> RefreshPolicy.IMMEDIATE;
            case "wait_for" -> RefreshPolicy.WAIT_FOR;
            default ->
                throw ErrorType.ILLEGAL_ARGUMENT.exception(
                        "Unknown value for refresh: [" + value + "]. Use [true], [false] or [wait_for]");
        };
    }

    /** A shard has one owner, and a write waits for all the copies that the log has: that meets {@code 1} and {@code all}. */
    private static void requireActiveShards(Params params) {
        String name = "wait_for_active_shards";
        int wanted = params.string(name, "all").equals("all") ? 1 : params.integer(name, 1);
        if (wanted < 0) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("[" + name + "] cannot be negative");
        }
        if (wanted > 1) {
            throw ErrorType.UNAVAILABLE_SHARDS.exception(
                    "Not enough active copies to meet shard count of [" + wanted + "] (have 1, needed " + wanted + ")");
        }
    }
}
