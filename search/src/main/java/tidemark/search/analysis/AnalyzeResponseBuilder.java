package tidemark.search.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionLengthAttribute;
import org.apache.lucene.analysis.tokenattributes.TypeAttribute;
import org.apache.lucene.util.Attribute;
import org.apache.lucene.util.BytesRef;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;

/** Builds the token lists of one {@code _analyze} response, and limits the size of the response. */
final class AnalyzeResponseBuilder {
    private static final int MAX_RESPONSE_LENGTH = 8 << 20;
    private static final int CHARACTERS_AROUND_A_TERM = 100;

    /** The attributes that every token is shown with. */
    private static final Set<Class<? extends Attribute>> BASIC = Set.of(
            CharTermAttribute.class, PositionIncrementAttribute.class, OffsetAttribute.class, TypeAttribute.class);

    private final List<String> texts;
    private final int maxTokens;
    private long answerLength;

    AnalyzeResponseBuilder(List<String> texts, int maxTokens) {
        this.texts = texts;
        this.maxTokens = maxTokens;
    }

    ArrayNode texts(UnaryOperator<Reader> filter) {
        ArrayNode filtered = Json.array();
        char[] buffer = new char[1024];
        for (String text : texts) {
            StringBuilder result = new StringBuilder();
            try (Reader reader = filter.apply(new StringReader(text))) {
                for (int length = reader.read(buffer); length >= 0; length = reader.read(buffer)) {
                    charge(length);
                    result.append(buffer, 0, length);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            filtered.add(result.toString());
        }
        return filtered;
    }

    /**
     * Lists the tokens of all texts, positioned like the values of one field, with the extra attributes that were
     * requested.
     */
    ArrayNode tokens(Analyzer analyzer, Predicate<String> shown) {
        ArrayNode tokens = Json.array();
        long position = -1;
        long offset = 0;
        for (String text : texts) {
            try (TokenStream stream = analyzer.tokenStream("", text)) {
                PositionIncrementAttribute increment = stream.addAttribute(PositionIncrementAttribute.class);
                OffsetAttribute offsets = stream.addAttribute(OffsetAttribute.class);
                // A completion field's stream fills in its terms only if this attribute is added before it starts.
                stream.addAttribute(CharTermAttribute.class);
                stream.reset();
                while (stream.incrementToken()) {
                    if (tokens.size() == maxTokens) {
                        throw ErrorType.ILLEGAL_ARGUMENT.exception("The number of tokens produced by calling _analyze"
                                + " has exceeded the allowed maximum of [" + maxTokens + "]. This limit can be set by"
                                + " changing the [index.analyze.max_token_count] index level setting.");
                    }
                    position += increment.getPositionIncrement();
                    tokens.add(token(stream, offset, position, shown));
                }
                stream.end();
                position += increment.getPositionIncrement() + analyzer.getPositionIncrementGap("");
                offset += offsets.endOffset() + analyzer.getOffsetGap("");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (IllegalArgumentException e) {
                // Lucene has rejected this combination of filters.
                throw ErrorType.ILLEGAL_ARGUMENT.exception(String.valueOf(e.getMessage()));
            }
        }
        return tokens;
    }

    private ObjectNode token(TokenStream stream, long offset, long position, Predicate<String> shown) {
        CharTermAttribute term = stream.getAttribute(CharTermAttribute.class);
        OffsetAttribute offsets = stream.getAttribute(OffsetAttribute.class);
        charge(term.length() + CHARACTERS_AROUND_A_TERM);
        ObjectNode token = Json.object()
                .put("token", term.toString())
                .put("start_offset", offset + offsets.startOffset())
                .put("end_offset", offset + offsets.endOffset())
                .put("type", stream.addAttribute(TypeAttribute.class).type())
                .put("position", position);
        int length = stream.addAttribute(PositionLengthAttribute.class).getPositionLength();
        if (length > 1) {
            token.put("positionLength", length);
        }
        Map<String, JsonNode> further = new TreeMap<>();
        stream.reflectWith((attribute, key, value) -> {
            if (!BASIC.contains(attribute) && shown.test(key)) {
                further.put(key, Json.tree(value instanceof BytesRef bytes ? bytes.toString() : value));
            }
        });
        return token.setAll(further);
    }

    private void charge(int characters) {
        answerLength += characters;
        if (answerLength > MAX_RESPONSE_LENGTH) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "the answer of _analyze would be longer than " + MAX_RESPONSE_LENGTH + " characters");
        }
    }
}
