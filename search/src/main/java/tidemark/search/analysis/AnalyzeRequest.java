package tidemark.search.analysis;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.lucene.analysis.Analyzer;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;

/** The body of {@code _analyze}: some texts, and the analyzer, field, normalizer or chain to put them through. */
public final class AnalyzeRequest {
    private static final List<String> CHAIN_KEYS = List.of("tokenizer", "filter", "char_filter");

    private final JsonCursor body;
    private final List<String> texts;

    public AnalyzeRequest(JsonCursor body) {
        this.body = body.allowing(
                "text",
                "analyzer",
                "normalizer",
                "field",
                "tokenizer",
                "filter",
                "char_filter",
                "explain",
                "attributes");
        this.texts = body.optional("text").map(JsonCursor::strings).orElse(List.of());
        if (texts.isEmpty()) {
            throw ErrorType.invalid("text is missing");
        }
        for (String named : List.of("analyzer", "normalizer")) {
            if (body.has(named) && definesChain()) {
                throw ErrorType.ILLEGAL_ARGUMENT.exception("cannot define extra components on a named " + named);
            }
        }
        if (body.has("field") && definesChain()) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("cannot define extra components on a field-specific analyzer");
        }
    }

    /**
     * Analyzes the texts and returns the body of the response.
     *
     * @param ofField returns the index analyzer of a field
     */
    public ObjectNode run(IndexAnalyzers analyzers, Function<String, Analyzer> ofField, int maxTokens) {
        AnalyzeResponseBuilder listing = new AnalyzeResponseBuilder(texts, maxTokens);
        if (definesChain()) {
            return answer(new ChainAnalyzer(chain(analyzers.components())), "", listing);
        }
        if (body.has("normalizer")) {
            String name = body.required("normalizer").string();
            return answer(analyzers.normalizer(name), name, listing);
        }
        if (body.has("field") && !body.has("analyzer")) {
            String field = body.required("field").string();
            return answer(ofField.apply(field), field, listing);
        }
        String name = body.string("analyzer", IndexAnalyzers.DEFAULT);
        return answer(analyzers.analyzer(name, AnalyzerUse.INDEX), name, listing);
    }

    private boolean definesChain() {
        return CHAIN_KEYS.stream()
                .anyMatch(key -> body.has(key) && !body.node().get(key).equals(Json.array()));
    }

    private AnalysisChain chain(AnalysisComponents components) {
        ObjectNode definition = Json.object();
        CHAIN_KEYS.forEach(key -> definition.set(key, body.node().get(key)));
        ComponentSettings options = ComponentSettings.configured(
                "analyzer", JsonCursor.of(definition, "_analyze", ErrorType.ILLEGAL_ARGUMENT));
        return body.has("tokenizer") ? components.analyzer(options) : components.normalizer(options);
    }

    private ObjectNode answer(Analyzer analyzer, String name, AnalyzeResponseBuilder listing) {
        ObjectNode answer = Json.object();
        if (!body.bool("explain", false)) {
            return answer.set("tokens", listing.tokens(analyzer, attribute -> false));
        }
        List<String> wanted =
                body.optional("attributes").map(JsonCursor::strings).orElse(List.of());
        Predicate<String> shown =
                attribute -> wanted.isEmpty() || wanted.stream().anyMatch(attribute::equalsIgnoreCase);
        ObjectNode detail = answer.putObject("detail");
        if (analyzer instanceof ChainAnalyzer custom && custom.hasNamedSteps()) {
            explainSteps(custom, listing, shown, detail.put("custom_analyzer", true));
        } else {
            detail.put("custom_analyzer", false);
            detail.putObject("analyzer").put("name", name).set("tokens", listing.tokens(analyzer, shown));
        }
        return answer;
    }

    private static void explainSteps(
            ChainAnalyzer analyzer, AnalyzeResponseBuilder listing, Predicate<String> shown, ObjectNode detail) {
        AnalysisChain chain = analyzer.chain();
        ArrayNode charFilters = detail.putArray("charfilters");
        for (int i = 0; i < chain.charFilters().size(); i++) {
            int count = i + 1;
            charFilters
                    .addObject()
                    .put("name", chain.charFilters().get(i).name())
                    .set("filtered_text", listing.texts(text -> analyzer.filterCharacters(text, count)));
        }
        detail.putObject("tokenizer")
                .put("name", chain.tokenizer().name())
                .set("tokens", listing.tokens(analyzer.withFirstFilters(0), shown));
        ArrayNode filters = detail.putArray("tokenfilters");
        for (int i = 0; i < chain.filters().size(); i++) {
            filters.addObject()
                    .put("name", chain.filters().get(i).name())
                    .set("tokens", listing.tokens(analyzer.withFirstFilters(i + 1), shown));
        }
    }
}
