package tidemark.search.field;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.search.suggest.document.CompletionAnalyzer;
import org.apache.lucene.search.suggest.document.ContextSuggestField;
import org.apache.lucene.search.suggest.document.SuggestField;
import org.jspecify.annotations.Nullable;
import tidemark.core.mapping.CompletionContext;
import tidemark.core.mapping.FieldType;
import tidemark.core.mapping.Suggestion;
import tidemark.search.analysis.AnalyzerUse;
import tidemark.search.analysis.IndexAnalyzers;

/** A {@code completion} field, indexed under {@link #luceneName} for Lucene's {@code suggest.document} queries. */
public final class CompletionField extends SearchField {
    private static final char FIRST_CONTEXT = 'a';

    private final FieldType.Completion type;
    private final String luceneName;
    private final CompletionAnalyzer indexAnalyzer;
    private final CompletionAnalyzer searchAnalyzer;

    CompletionField(FieldTraits traits, FieldType.Completion type, IndexAnalyzers analyzers) {
        super(traits);
        this.type = type;
        this.luceneName = traits.name() + LuceneFieldNames.COMPLETION_SUFFIX;
        FieldAnalyzers named = new FieldAnalyzers(type.analyzers(), analyzers);
        this.indexAnalyzer = completing(named.index(AnalyzerUse.COMPLETION_INDEX), type);
        this.searchAnalyzer = completing(named.search(AnalyzerUse.COMPLETION_SEARCH), type);
    }

    @Override
    public String luceneName() {
        return luceneName;
    }

    public CompletionAnalyzer indexAnalyzer() {
        return indexAnalyzer;
    }

    public CompletionAnalyzer searchAnalyzer() {
        return searchAnalyzer;
    }

    /** Returns the field's contexts. If there are any, every input is indexed as a {@code ContextSuggestField}. */
    public List<CompletionContext> contexts() {
        return type.contexts();
    }

    /**
     * Returns the Lucene context for a category or geohash: the value, prefixed by one character that identifies its
     * context.
     */
    public String contextKey(CompletionContext context, String value) {
        return (char) (FIRST_CONTEXT + contexts().indexOf(context)) + value;
    }

    /** Splits a {@link #contextKey} into the context's name and the value. */
    public Map.Entry<String, String> contextOf(String key) {
        return Map.entry(contexts().get(key.charAt(0) - FIRST_CONTEXT).name(), key.substring(1));
    }

    @Override
    public UnaryOperator<Object> sourceFormat(@Nullable String format) {
        refuseFormat(format);
        return value -> ((Suggestion) value).input();
    }

    @Override
    void index(Object value, Document document, IgnoredFields ignored) {
        Suggestion suggestion = (Suggestion) value;
        if (ignored.admitsGap(name(), indexAnalyzer.getPositionIncrementGap(luceneName))) {
            document.add(contexts().isEmpty() ? plain(suggestion, ignored) : inContexts(suggestion, ignored));
        }
    }

    /** Each input is indexed once for each of its contexts. */
    @Override
    int maxIndexingBytesPerCharacter() {
        return (contexts().isEmpty() ? 1 : 8) * IndexingCost.EXPANDED_CHARACTER;
    }

    private Field plain(Suggestion suggestion, IgnoredFields ignored) {
        String field = name();
        return new SuggestField(luceneName, suggestion.input(), suggestion.weight()) {
            @Override
            public TokenStream tokenStream(Analyzer writers, @Nullable TokenStream reuse) {
                return InvalidTokenFilter.around(super.tokenStream(indexAnalyzer, null), null, field, ignored);
            }
        };
    }

    private Field inContexts(Suggestion suggestion, IgnoredFields ignored) {
        String field = name();
        CharSequence[] keys = contexts().stream()
                .flatMap(context ->
                        suggestion.contexts().get(context.name()).stream().map(value -> contextKey(context, value)))
                .toArray(CharSequence[]::new);
        return new ContextSuggestField(luceneName, suggestion.input(), suggestion.weight(), keys) {
            @Override
            public TokenStream tokenStream(Analyzer writers, @Nullable TokenStream reuse) {
                return InvalidTokenFilter.around(super.tokenStream(indexAnalyzer, null), null, field, ignored);
            }
        };
    }

    private static CompletionAnalyzer completing(Analyzer analyzer, FieldType.Completion type) {
        return new CompletionAnalyzer(analyzer, type.preserveSeparators(), type.preservePositionIncrements());
    }
}
