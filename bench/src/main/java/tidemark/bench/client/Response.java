package tidemark.bench.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;

public record Response(int status, byte[] body) {
    @CanIgnoreReturnValue
    public Response expect(int wanted) {
        if (status != wanted) {
            throw new WrongAnswer("expected HTTP " + wanted + ", found " + status + ": "
                    + WrongAnswer.brief(new String(body, UTF_8)));
        }
        return this;
    }

    public JsonNode json() {
        return BenchJson.parse(body);
    }

    /**
     * Returns the value at a JSON pointer as text, or "nothing". It parses no further than that value, to save CPU that
     * the server may share.
     */
    public String at(String pointer) {
        try (JsonParser parser = new FilteringParserDelegate(
                BenchJson.MAPPER.createParser(body),
                new JsonPointerBasedFilter(JsonPointer.compile(pointer)),
                TokenFilter.Inclusion.ONLY_INCLUDE_ALL,
                false)) {
            return parser.nextToken() == null ? "nothing" : parser.getText();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @CanIgnoreReturnValue
    public Response expect(String pointer, Object value) {
        WrongAnswer.unlessEqual(pointer, value.toString(), at(pointer));
        return this;
    }
}
