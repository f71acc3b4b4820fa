package tidemark.cluster.transport;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.reflect.TypeToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.error.Failure;
import tidemark.core.json.Json;

/**
 * Converts one node's requests, responses and failures to bytes and back. Any thread may call. Bytes that do not fit
 * the schema cause an unchecked exception.
 */
public final class MessageCodec {
    /** A message wraps JSON in levels of its own, and takes several for each level of an aggregation. */
    private static final int MAX_DEPTH = 8 * Json.MAX_DEPTH;

    private static final int MAX_CACHED_INDICES = 2000;
    private static final Duration INDEX_IDLE_TIME = Duration.ofMinutes(5);
    private static final TypeToken<Failure> FAILURE = TypeToken.of(Failure.class);

    private static final JsonFactory CBOR = CBORFactory.builder()
            // Most calls run on a new virtual thread, so Jackson's thread-local buffers would never be reused.
            .recyclerPool(JsonRecyclerPools.newBoundedPool(64))
            // Messages have no field names.
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .streamWriteConstraints(
                    StreamWriteConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .build();

    private final Schema schema;
    private final Cache<CodecContext.IndexVersion, IndexMetadata> indices = CacheBuilder.newBuilder()
            .maximumSize(MAX_CACHED_INDICES)
            .expireAfterAccess(INDEX_IDLE_TIME)
            .build();
    private final CodecContext full = new CodecContext(true, indices, () -> false);
    private final CodecContext brief = new CodecContext(false, indices, () -> false);

    public MessageCodec(Schema schema) {
        this.schema = schema;
    }

    /** Encodes a request that any node can decode. */
    public <Q> byte[] encodeRequest(Action<Q, ?> action, Q request) {
        return encode(action.request(), request, full);
    }

    /**
     * Encodes a request that only names the versions of its indices. A node that has not decoded these versions lately
     * throws {@link MissingDefinitionException}.
     */
    public <Q> byte[] encodeRequestWithoutDefinitions(Action<Q, ?> action, Q request) {
        return encode(action.request(), request, brief);
    }

    public <Q> Q decodeRequest(Action<Q, ?> action, byte[] bytes) {
        return decode(action.request(), bytes, full);
    }

    /** Decodes a request, and has any search in it stop once {@code callerGone} is true. */
    public <Q> Q decodeRequest(Action<Q, ?> action, byte[] bytes, BooleanSupplier callerGone) {
        return decode(action.request(), bytes, new CodecContext(true, indices, callerGone));
    }

    public <R> byte[] encodeResponse(Action<?, R> action, R response) {
        return encode(action.response(), response, full);
    }

    public <R> R decodeResponse(Action<?, R> action, byte[] bytes) {
        return decode(action.response(), bytes, full);
    }

    public byte[] encodeFailure(Failure failure) {
        return encode(FAILURE, failure, full);
    }

    public Failure decodeFailure(byte[] bytes) {
        return decode(FAILURE, bytes, full);
    }

    private <T> byte[] encode(TypeToken<T> type, T value, CodecContext context) {
        ByteArrayBuilder bytes = new ByteArrayBuilder();
        try (JsonGenerator out = CBOR.createGenerator(bytes)) {
            schema.typeOf(type.getType()).write(value, out, context);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    // The schema reads a value of the type that it was asked for.
    @SuppressWarnings("unchecked")
    private <T> T decode(TypeToken<T> type, byte[] bytes, CodecContext context) {
        try (JsonParser in = CBOR.createParser(bytes)) {
            in.nextToken();
            return (T) requireNonNull(schema.typeOf(type.getType()).read(in, context));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
