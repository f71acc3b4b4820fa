package tidemark.cluster.transport;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import tidemark.core.json.Json;
import tidemark.core.time.DateFormat;

class WireTest {
    @Test
    void aJsonTreeKeepsTheKindOfEveryValue() {
        ObjectNode tree = Json.object()
                .put("float", 0.1f)
                .put("infinite", Double.NEGATIVE_INFINITY)
                .put("small long", 7L)
                .put("big", BigInteger.TWO.pow(80))
                .put("decimal", new BigDecimal("1.10"))
                .put("half a pair", "\ud83d")
                .put("bytes", new byte[] {1, -1})
                .putNull("null");
        tree.putArray("array").add(true).add("朝南").addObject();

        assertThat(crossed(tree)).isEqualTo(tree);
    }

    @Test
    void rawJsonKeepsItsDigits() {
        JsonNode tree = Json.object().putRawValue("source", new RawValue("{\"price\": 1.10e2}"));

        assertThat(Json.bytes((JsonNode) crossed(tree))).isEqualTo(Json.bytes(tree));
    }

    @Test
    void arraysAndFormatsArriveAsTheyLeft() {
        long[][] hashes = {{Long.MIN_VALUE, 3}, {}};
        DateFormat french = DateFormat.of("MMMM yyyy", Locale.FRANCE);

        assertThat(crossed(hashes)).isEqualTo(hashes);
        assertThat(crossed(french)).isEqualTo(french);
    }

    private static Object crossed(Object value) {
        return requireNonNull(WireReader.decode(WireWriter.encode(value)));
    }
}
