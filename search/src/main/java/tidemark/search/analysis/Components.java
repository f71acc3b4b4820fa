package tidemark.search.analysis;

import java.util.List;
import java.util.function.Supplier;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.JsonCursor;

/** The tokenizers and filters of one index, and the assembly of them into chains. */
final class Components {
    private static final int MOST_FILTERS = 64;

    private final Registry<CharFilterFactory> charFilters;
    private final Registry<Supplier<Tokenizer>> tokenizers;
    private final Registry<FilterFactory> filters;

    Components(JsonCursor analysis, AnalysisLimits limits) {
        charFilters = new Registry<>("char_filter", CharFilters.TYPES, analysis);
        tokenizers = new Registry<>("tokenizer", Tokenizers.types(limits), analysis);
        filters = new Registry<>("filter", TokenFilters.types(limits), analysis);
    }

    /** The chain of the options {@code char_filter}, {@code tokenizer} and {@code filter}. */
    Chain analyzer(Options options) {
        Chain chain = new Chain(
                steps(charFilters, options, "char_filter"), tokenizers.step(options.required("tokenizer")), List.of());
        for (Step<FilterFactory> filter : steps(filters, options, "filter")) {
            chain = chain.then(filter);
        }
        return chain;
    }

    /** The same without a tokenizer: a chain that always gives one term. */
    Chain normalizer(Options options) {
        options.unsupported("tokenizer");
        List<Step<CharFilterFactory>> characterSteps = steps(charFilters, options, "char_filter");
        for (Step<CharFilterFactory> step : characterSteps) {
            if (!step.factory().normalizing()) {
                throw notForNormalizers("char filter", step);
            }
        }
        Chain chain = new Chain(characterSteps, new Step<>("keyword", KeywordTokenizer::new), List.of());
        for (Step<FilterFactory> step : steps(filters, options, "filter")) {
            if (step.factory().normalizing() == null) {
                throw notForNormalizers("filter", step);
            }
            chain = chain.then(step);
        }
        return chain.withoutAlternatives();
    }

    private static <T> List<Step<T>> steps(Registry<T> registry, Options options, String key) {
        List<JsonCursor> references =
                options.optional(key).map(JsonCursor::oneOrMany).orElse(List.of());
        if (references.size() > MOST_FILTERS) {
            throw options.error("[" + key + "] may list at most " + MOST_FILTERS + " filters");
        }
        if (references.size() == 1 && references.getFirst().node().isTextual()) {
            return options.list(key).stream()
                    .map(name -> new Step<>(name, registry.named(name)))
                    .toList();
        }
        return references.stream().map(registry::step).toList();
    }

    private static TidemarkException notForNormalizers(String kind, Step<?> step) {
        return ErrorType.ILLEGAL_ARGUMENT.exception("Custom normalizer may not use " + kind + " [" + step.name() + "]");
    }
}
