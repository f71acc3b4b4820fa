package tidemark.cluster.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tidemark.cluster.action.Protocol;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.json.Json;
import tidemark.core.json.Source;
import tidemark.core.mapping.Mapping;
import tidemark.core.time.DateFormat;
import tidemark.search.sort.SortValue;

class WireTest {
    private record Old(String name) {}

    private record New(String renamed, Optional<List<Old>> added, String nullable) {}

    private final MessageCodec codec = Protocol.newCodec();

    @Test
    void aJsonTreeKeepsTheKindOfEveryValue() {
        ObjectNode tree = Json.object()
                .put("float", 0.1f)
                .put("infinite", Double.NEGATIVE_INFINITY)
                .put("not a number", Double.NaN)
                .put("negative zero", -0.0)
                .put("small long", 7L)
                .put("big", BigInteger.TWO.pow(80))
                .put("decimal", new BigDecimal("1.10"))
                .put("half a pair \udc00", "\ud83d")
                .put("long text", "朝南".repeat(9000))
                .put("bytes", new byte[] {1, -1})
                .putNull("null");
        tree.putArray("array").add(true).add("朝南").addObject();

        assertThat(crossed(JsonNode.class, tree)).isEqualTo(tree).hasToString(tree.toString());
    }

    @Test
    void rawJsonKeepsItsDigits() {
        JsonNode tree = Json.object().putRawValue("source", new RawValue("{\"price\": 1.10e2}"));

        assertThat(Json.bytes(crossed(JsonNode.class, tree))).isEqualTo(Json.bytes(tree));
    }

    @Test
    void theDeepestJsonArrives() {
        JsonNode deep = Json.parse("[".repeat(Json.MAX_DEPTH) + "]".repeat(Json.MAX_DEPTH));

        assertThat(crossed(JsonNode.class, deep)).isEqualTo(deep);
    }

    @Test
    void arraysFormatsAndFailuresArriveAsTheyLeft() {
        long[][] hashes = {{Long.MIN_VALUE, 3}, null, {}};
        SortValue[] keys = {
            new SortValue.Real(-0.0), new SortValue.Decimal(new BigDecimal("1.10")), new SortValue.Absent()
        };
        DateFormat french = DateFormat.of("MMMM yyyy", Locale.FRANCE);
        Failure failure = ErrorType.SCRIPT
                .failure("half a pair \ud83d")
                .with("limit", 7L)
                .with("position", Map.of("offset", List.of(1)))
                .causedBy(ErrorType.PARSE.failure("why"));

        assertThat(crossed(long[][].class, hashes)).isEqualTo(hashes);
        assertThat(crossed(SortValue[].class, keys)).isEqualTo(keys);
        assertThat(crossed(DateFormat.class, french)).isEqualTo(french);
        assertThat(crossed(Duration.class, Duration.ofMillis(-1500))).isEqualTo(Duration.ofMillis(-1500));
        assertThat(codec.decodeFailure(codec.encodeFailure(failure))).isEqualTo(failure);
    }

    @Test
    void oldAndNewBuildsReadEachOthersRecords() {
        byte[] fromOld = codec.encodeRequest(taking(Old.class), new Old("a"));
        byte[] fromNew = codec.encodeRequest(taking(New.class), new New("a", Optional.of(List.of(new Old("b"))), "c"));

        assertThat(codec.decodeRequest(taking(New.class), fromOld)).isEqualTo(new New("a", Optional.empty(), null));
        assertThat(codec.decodeRequest(taking(Old.class), fromNew)).isEqualTo(new Old("a"));
    }

    @Test
    void aSubtypeOfALaterBuildIsRefused() {
        byte[] subtype23 = {(byte) 0x82, 23, (byte) 0x80};

        assertThatThrownBy(() -> codec.decodeRequest(taking(SortValue.class), subtype23))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("no [23] for SortValue");
    }

    @Test
    void anIndexIsOnlyNamedOnceTheOtherNodeHasThatVersion() {
        Action<IndexMetadata, Action.Empty> action = taking(IndexMetadata.class);
        IndexMetadata first =
                IndexMetadata.create("homes", new UUID(0, 1), IndexSettings.DEFAULT, Mapping.EMPTY, List.of(0));
        IndexMetadata second = first.withFieldsOf(Source.of("{\"price\": 1}"));
        MessageCodec other = Protocol.newCodec();
        byte[] named = codec.encodeRequestWithoutDefinitions(action, first);

        assertThat(named).hasSizeLessThan(30);
        assertThatThrownBy(() -> other.decodeRequest(action, named)).isInstanceOf(MissingDefinitionException.class);
        IndexMetadata sent = other.decodeRequest(action, codec.encodeRequest(action, first));
        assertThat(other.decodeRequest(action, named)).isSameAs(sent);
        assertThatThrownBy(() -> other.decodeRequest(action, codec.encodeRequestWithoutDefinitions(action, second)))
                .isInstanceOf(MissingDefinitionException.class);
    }

    private <T> T crossed(Class<T> type, T value) {
        return codec.decodeRequest(taking(type), codec.encodeRequest(taking(type), value));
    }

    private static <T> Action<T, Action.Empty> taking(Class<T> type) {
        return Action.of(1, "test", Action.Kind.OTHER, type, Action.Empty.class);
    }
}
