package tidemark.server.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.json.Json;
import tidemark.core.log.Definition;
import tidemark.search.request.SearchRequest;

/** How a type that is not plain data travels as one that is. */
record StandIn<T, W>(Class<T> type, Class<W> travelsAs, Function<T, W> pack, Function<W, T> unpack) {

    /** A new one is one more row, at the end. */
    static final List<StandIn<?, ?>> ALL = List.of(
            new StandIn<>(UUID.class, String.class, UUID::toString, UUID::fromString),
            new StandIn<>(URI.class, String.class, URI::toString, URI::create),
            new StandIn<>(Instant.class, String.class, Instant::toString, Instant::parse),
            new StandIn<>(Duration.class, String.class, Duration::toString, Duration::parse),
            new StandIn<>(JsonNode.class, byte[].class, Json::bytes, Json::parse),
            new StandIn<>(
                    IndexMetadata.class, Definition.class, IndexMetadata::toDefinition, IndexMetadata::fromDefinition),
            new StandIn<>(SearchRequest.class, ObjectNode.class, SearchRequest::body, SearchRequest::parse));

    W packed(Object value) {
        return pack.apply(type.cast(value));
    }

    T unpacked(Object value) {
        return unpack.apply(travelsAs.cast(value));
    }
}
