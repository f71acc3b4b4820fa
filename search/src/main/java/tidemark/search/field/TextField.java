package tidemark.search.field;

import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexableFieldType;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.mapping.FieldType;
import tidemark.search.analysis.AnalyzerUse;
import tidemark.search.analysis.IndexAnalyzers;
import tidemark.search.analysis.chinese.MatchShape;

/** A {@code text} or {@code search_as_you_type} field. */
public final class TextField extends TermsField {
    private final FieldType.Text type;
    private final IndexableFieldType luceneType;
    private final Analyzer indexAnalyzer;
    private final Analyzer searchAnalyzer;
    private final Analyzer searchQuoteAnalyzer;
    /** The search-time form of the analyzer that indexes the field. */
    private final Analyzer twin;

    TextField(FieldTraits traits, FieldType.Text type, IndexAnalyzers analyzers, Fielddata fielddata) {
        super(traits, fielddata);
        this.type = type;
        this.luceneType = LuceneTypes.text(type);
        FieldAnalyzers named = new FieldAnalyzers(type.analyzers(), analyzers);
        this.indexAnalyzer = FieldAnalyzers.forIndexing(named.index(AnalyzerUse.INDEX), type);
        this.searchAnalyzer = FieldAnalyzers.shingled(named.search(AnalyzerUse.SEARCH), type.shingleSize());
        this.twin = FieldAnalyzers.shingled(named.index(AnalyzerUse.SEARCH), type.shingleSize());
        this.searchQuoteAnalyzer = FieldAnalyzers.shingled(named.searchQuote(), type.shingleSize());
    }

    public Analyzer indexAnalyzer() {
        return indexAnalyzer;
    }

    @Override
    public Analyzer searchAnalyzer() {
        return searchAnalyzer;
    }

    @Override
    public Analyzer searchQuoteAnalyzer() {
        return searchQuoteAnalyzer;
    }

    /** Whether the index holds the terms and positions that the queries of this shape look for. */
    public boolean suits(MatchShape shape) {
        return hasPositions() && twin.getClass() == shape.getClass();
    }

    @Override
    public boolean hasPositions() {
        return luceneType.indexOptions().compareTo(IndexOptions.DOCS_AND_FREQS_AND_POSITIONS) >= 0;
    }

    @Override
    public boolean aggregatable() {
        return type.fielddata();
    }

    @Override
    public void requireAggregatable() {
        if (!aggregatable()) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("Fielddata is disabled on [" + name()
                    + "]. Text fields are not optimised for operations that require per-document field data like"
                    + " aggregations and sorting. Please use a keyword field instead, or set fielddata=true on ["
                    + name() + "].");
        }
    }

    @Override
    void index(Object value, Document document, IgnoredFields ignored) {
        if (!indexed()) {
            return;
        }
        if (!ignored.admitsGap(name(), indexAnalyzer.getPositionIncrementGap(name()))) {
            return;
        }
        document.add(new Field(name(), (String) value, luceneType) {
            @Override
            public TokenStream tokenStream(Analyzer writers, @Nullable TokenStream reuse) {
                return TokenGuard.around(indexAnalyzer.tokenStream(name, stringValue()), reuse, name, ignored);
            }
        });
    }

    @Override
    boolean showsItsPresence() {
        return indexed() && type.postings().norms();
    }
}
