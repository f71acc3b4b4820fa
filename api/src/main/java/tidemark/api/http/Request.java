package tidemark.api.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hasher;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.memory.MemoryBudget;

/** A request that fits its route's declarations, decoded and read in full. It lives until its handler returns. */
public final class Request {
    private static final int HEAP_PER_TOKEN = 128;
    private static final int HEAP_PER_DESCRIBED_FIELD = 400;
    private static final int SMALL_TREE_BYTES = 64 * 1024;

    private final HttpMethod method;
    private final Map<String, String> pathParams;
    private final Params params;
    private final Function<String, @Nullable String> headers;
    private final byte[] body;
    private final BooleanSupplier clientGone;
    private final MemoryBudget.Reservation share;

    Request(
            HttpMethod method,
            Map<String, String> pathParams,
            Params params,
            Function<String, @Nullable String> headers,
            byte[] body,
            BooleanSupplier clientGone,
            MemoryBudget.Reservation share) {
        this.method = method;
        this.pathParams = pathParams;
        this.params = params;
        this.headers = headers;
        this.body = body;
        this.clientGone = clientGone;
        this.share = share;
    }

    public HttpMethod method() {
        return method;
    }

    /** A parameter that every path of the route has. */
    public String path(String name) {
        return optionalPath(name).orElseThrow();
    }

    public Optional<String> optionalPath(String name) {
        return Optional.ofNullable(pathParams.get(name));
    }

    /** The comma-separated values of a path parameter; none if the path that matched lacks it. */
    public List<String> pathList(String name) {
        List<String> values = Params.split(pathParams.get(name));
        // No names means all of them, which a script that joins two empty variables into DELETE /, does not mean.
        if (values.isEmpty() && pathParams.containsKey(name)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("[" + name + "] in the path holds no name");
        }
        return values;
    }

    public Params params() {
        return params;
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(headers.apply(name));
    }

    /** Tells whether the client has closed its connection. It is cheap enough for any thread to ask in a loop. */
    public BooleanSupplier clientGone() {
        return clientGone;
    }

    /** The body, unzipped. Nobody changes the array. */
    public byte[] body() {
        return body;
    }

    /** Feeds in all that says what is asked of the route, and none of what only styles the reply. */
    public void describeTo(Hasher hasher) {
        Map<String, String> query = new TreeMap<>();
        params.names().forEach(name -> query.put(name, params.string(name, "")));
        ReplyStyle.PARAMS.forEach(query::remove);
        hasher.putBytes(Json.bytes(Json.tree(List.of(method.name(), new TreeMap<>(pathParams), query))))
                .putBytes(body);
    }

    /** The body as a tree that errors call {@code name}; an empty object if there is no body. */
    public JsonCursor json(String name, ErrorType errorType) {
        return JsonCursor.of(tree(0, body.length), name, errorType);
    }

    /** A part of the body, such as one of its {@link NdjsonLines}, as a tree; an empty object if the part is blank. */
    public JsonNode tree(int offset, int length) {
        reserveTree(offset, length);
        JsonNode tree = Json.parse(body, offset, length);
        return tree.isMissingNode() ? Json.object() : tree;
    }

    /** Sets aside the heap for a tree of a part of the body, which can be fifty times the size of its text. */
    public void reserveTree(int offset, int length) {
        if (length > SMALL_TREE_BYTES) {
            reserve(Json.countTreeTokens(body, offset, length) * HEAP_PER_TOKEN);
        }
    }

    /** Sets aside the heap for a reply that describes every field of these indices. */
    public void reserveFieldsOf(List<IndexMetadata> indices) {
        reserve(HEAP_PER_DESCRIBED_FIELD
                * indices.stream()
                        .mapToLong(index -> index.mapping().properties().size())
                        .sum());
    }

    /** Sets aside heap that the handler needs beyond the body, until the reply is sent, or refuses with 429. */
    public void reserve(long heapBytes) {
        share.grow(heapBytes);
    }
}
