package tidemark.search.field;

import com.google.common.base.Suppliers;
import com.google.common.collect.FluentIterable;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.codecs.Codec;
import org.apache.lucene.document.Document;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.FieldExistsQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.join.BitSetProducer;
import org.apache.lucene.search.join.QueryBitSetProducer;
import org.apache.lucene.search.similarities.Similarity;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.Version;
import tidemark.core.catalog.DocumentCheck;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.json.Source;
import tidemark.core.json.Wildcards;
import tidemark.core.mapping.DocumentParser;
import tidemark.core.mapping.FieldType;
import tidemark.core.mapping.Mapping;
import tidemark.core.mapping.MappingOptions;
import tidemark.core.mapping.RuntimeField;
import tidemark.core.write.StoredDocument;
import tidemark.search.analysis.AnalyzerUse;
import tidemark.search.analysis.IndexAnalyzers;

/**
 * Maps one version of an index to Lucene: it builds Lucene documents and resolves fields for searches. Immutable and
 * thread-safe.
 */
public final class IndexSchema {
    private static final Query ROOTS = new FieldExistsQuery(LuceneFieldNames.SEQ_NO);

    private final IndexMetadata metadata;
    private final MappingOptions options;
    private final IndexAnalyzers analyzers;
    private final SearchFieldFactory factory;
    /** The fields, keyed by their names and their aliases. */
    private final ImmutableMap<String, SearchField> fields;

    private final ImmutableMap<String, SearchField> metadataFields;
    private final ImmutableMap<String, BitSetProducer> scopes;
    private final Similarity similarity;
    private final List<PercolatorField> percolators;
    private final Supplier<IndexingCost> indexingCost = Suppliers.memoize(() -> new IndexingCost(this));
    private final Supplier<Set<String>> regexFields = Suppliers.memoize(() -> AnalysisCheck.regexFields(this));
    private final Supplier<AnalysisCheck> analysisCheck = Suppliers.memoize(() -> new AnalysisCheck(this));
    private final Set<String> decimalFloats;
    private final Map<String, RuntimeField> runtimeFields;

    IndexSchema(IndexMetadata metadata, IndexAnalyzers analyzers, FielddataCache fielddata) {
        this.metadata = metadata;
        this.options = metadata.settings().mappingOptions();
        this.analyzers = analyzers;
        this.factory = new SearchFieldFactory(analyzers, fielddata);
        this.fields = factory.mapped(metadata.mapping());
        this.metadataFields = factory.metadata(metadata);
        this.scopes = Stream.concat(Stream.of(""), metadata.mapping().nestedPaths().stream())
                .collect(ImmutableMap.toImmutableMap(path -> path, path -> new QueryBitSetProducer(scopeFilter(path))));
        this.similarity = Similarities.of(metadata);
        this.percolators = FluentIterable.from(fields.values())
                .filter(PercolatorField.class)
                .toSet()
                .asList();
        this.decimalFloats = Set.of();
        this.runtimeFields = Map.of();
    }

    private IndexSchema(IndexSchema other, Set<String> decimalFloats, Map<String, RuntimeField> runtimeFields) {
        this.metadata = other.metadata;
        this.options = other.options;
        this.analyzers = other.analyzers;
        this.factory = other.factory;
        this.fields = runtimeFields.equals(other.runtimeFields)
                ? other.fields
                : hide(other.fields, Maps.transformValues(runtimeFields, other.factory::runtime));
        this.runtimeFields = runtimeFields;
        this.metadataFields = other.metadataFields;
        this.scopes = other.scopes;
        this.similarity = other.similarity;
        this.percolators = other.percolators;
        this.decimalFloats = decimalFloats;
    }

    /**
     * An alias of a hidden field stands for the runtime field too. The search's reader has only the runtime values under
     * that name, and the mapped field would put them into caches that all searches share.
     */
    private static ImmutableMap<String, SearchField> hide(
            Map<String, SearchField> mapped, Map<String, SearchField> runtime) {
        return ImmutableSortedMap.copyOf(ImmutableMap.<String, SearchField>builder()
                .putAll(Maps.transformValues(mapped, field -> runtime.getOrDefault(field.name(), field)))
                .putAll(runtime)
                .buildKeepingLast());
    }

    /**
     * Returns a schema in which the named 32-bit float fields are {@linkplain FloatField#asDecimals read as decimals}.
     */
    public IndexSchema withDecimalFloats(Set<String> names) {
        return names.isEmpty() ? this : new IndexSchema(this, names, runtimeFields);
    }

    /**
     * Returns the schema for a search, in which the search's runtime fields hide the mapping's, and those hide mapped
     * fields. It cannot index documents.
     */
    public IndexSchema withRuntimeFields(Map<String, RuntimeField> ofSearch) {
        if (ofSearch.isEmpty() && mapping().runtimeFields().isEmpty()) {
            return this;
        }
        return new IndexSchema(
                this,
                decimalFloats,
                ImmutableMap.<String, RuntimeField>builder()
                        .putAll(mapping().runtimeFields())
                        .putAll(ofSearch)
                        .buildKeepingLast());
    }

    /** Returns the runtime fields, which only a schema from {@link #withRuntimeFields} has. */
    public Map<String, RuntimeField> runtimeFields() {
        return runtimeFields;
    }

    /** Whether a field's values are computed for this search, so that nothing may cache them. */
    public boolean isRuntime(SearchField field) {
        return runtimeFields.containsKey(field.luceneName());
    }

    /** Throws if the index's analysis settings are invalid, or if its mapping refers to an undefined analyzer. */
    public static void validate(IndexMetadata metadata) {
        IndexSort.of(
                metadata.settings(),
                new SearchFieldFactory(IndexSchemas.analyzersOf(metadata.settings()), new FielddataCache())
                        .mapped(metadata.mapping()));
        Similarities.of(metadata);
        metadata.remapTarget().ifPresent(IndexSchema::validate);
    }

    /**
     * Returns the codec for all index writers. It does not depend on the mapping, so a writer can stay open across
     * mapping changes.
     */
    public static Codec codec() {
        return new SegmentCodec();
    }

    /** Returns the configuration that all writers of this index share: the codec, and the index sort if there is one. */
    public IndexWriterConfig writerConfig(Analyzer analyzer) {
        IndexWriterConfig config = new IndexWriterConfig(analyzer).setCodec(codec());
        return IndexSort.of(metadata.settings(), fields)
                .map(sort -> config.setIndexSort(sort).setParentField(LuceneFieldNames.BLOCK_PARENT))
                .orElse(config);
    }

    public static String luceneVersion() {
        return Version.LATEST.toString();
    }

    /** Returns the term that matches a root document and all its nested objects. */
    public static Term idTerm(String id) {
        return new Term(LuceneFieldNames.ID, id);
    }

    /** Returns a query that matches only the root document with this id. */
    public static Query rootOf(String id) {
        return new BooleanQuery.Builder()
                .add(new TermQuery(idTerm(id)), Occur.FILTER)
                .add(ROOTS, Occur.FILTER)
                .build();
    }

    /**
     * Matches the Lucene documents of one level: the objects of a nested path, or the root documents if the path is
     * empty.
     */
    public static Query scopeFilter(String nestedPath) {
        return nestedPath.isEmpty() ? ROOTS : new TermQuery(new Term(LuceneFieldNames.NESTED_PATH, nestedPath));
    }

    /** Returns {@link #scopeFilter} as a bit set that is cached for each segment, as block joins need it. */
    public BitSetProducer scopeBits(String nestedPath) {
        return Objects.requireNonNull(scopes.get(nestedPath), nestedPath);
    }

    /**
     * Tests whether a document is live and belongs to a nested path, or is a root if the path is empty. Lucene may try a
     * clause on other documents before it rules them out, and a script must not fail on those.
     */
    public IntPredicate liveInScope(String nestedPath, LeafReaderContext segment) throws IOException {
        Bits live = segment.reader().getLiveDocs();
        if (!hasNested()) {
            return doc -> live == null || live.get(doc);
        }
        Bits scope = scopeBits(nestedPath).getBitSet(segment);
        return doc -> scope != null && scope.get(doc) && (live == null || live.get(doc));
    }

    /** Whether some Lucene documents may be nested objects, which a search for roots must filter out. */
    public boolean hasNested() {
        return scopes.size() > 1;
    }

    public List<PercolatorField> percolators() {
        return percolators;
    }

    public IndexMetadata metadata() {
        return metadata;
    }

    public Mapping mapping() {
        return metadata.mapping();
    }

    public IndexAnalyzers analyzers() {
        return analyzers;
    }

    /** Returns the similarity, which searchers score with and writers compute norms with. */
    public Similarity similarity() {
        return similarity;
    }

    /** Looks up a mapped field, an alias, or one of {@code _id _index _routing _ignored _seq_no}. */
    public Optional<SearchField> field(String name) {
        SearchField field = fields.getOrDefault(name, metadataFields.get(name));
        if (field == null) {
            return partOfField(name);
        }
        return Optional.ofNullable(
                field instanceof FloatField real && decimalFloats.contains(name) ? real.asDecimals() : field);
    }

    public Optional<JoinField> joinField() {
        return mapping().joinField().map(mapped -> (JoinField) fields.get(mapped.name()));
    }

    /** Looks up a key of a {@code flattened} field, or the parent ids of a {@code join} field: {@code FIELD#PARENT}. */
    private Optional<SearchField> partOfField(String name) {
        if (name.length() > FieldType.Keyword.MAX_BYTES) {
            return Optional.empty();
        }
        for (int end = 0; end < name.length(); end++) {
            char separator = name.charAt(end);
            SearchField whole = separator == '.' || separator == '#' ? fields.get(name.substring(0, end)) : null;
            if (separator == '.' && whole instanceof FlattenedField object) {
                return Optional.of(object.atKey(name.substring(end + 1)));
            }
            if (separator == '#'
                    && whole instanceof JoinField join
                    && join.relations().isParent(name.substring(end + 1))) {
                return Optional.of(join.parentIds(name.substring(end + 1)));
            }
        }
        return Optional.empty();
    }

    /** The mapped fields and aliases whose names match a pattern with {@code *}, in alphabetical order. */
    public Map<String, SearchField> fieldsMatching(String pattern) {
        return ImmutableMap.copyOf(Maps.filterKeys(fields, name -> Wildcards.matches(pattern, name)));
    }

    /** Returns an empty field of this type, which a sort uses in place of an unmapped field. */
    public SearchField unmapped(String typeName) {
        return factory.unmapped(typeName);
    }

    public Map<String, SearchField> metadataFields() {
        return metadataFields;
    }

    /**
     * Whether the reader has large values of a dynamically mapped field that an earlier version stored only as their
     * nearest double.
     */
    public boolean hasRoundedNumbers(IndexReader reader) throws IOException {
        IndexSearcher searcher = new IndexSearcher(reader);
        searcher.setQueryCache(null);
        for (SearchField field : fields.values()) {
            if (field instanceof DynamicFloatField real && searcher.count(real.roundedDocuments()) > 0) {
                return true;
            }
        }
        return false;
    }

    /** Throws if a document is valid for the mapping but would take too much memory to index. */
    public void checkIndexingCost(Source document, DocumentCheck.Scope scope) {
        indexingCost.get().check(document, scope);
    }

    /** Returns the most heap that indexing an accepted document can take, as a fraction of the limit for one. */
    public double indexingCostShare(Source document) {
        return indexingCost.get().shareOfLimit(document);
    }

    /**
     * Returns the fields that must be left out to index a stored document within this much heap. A limit below {@link
     * IndexingCost#MAX_BYTES} is raised to it.
     */
    public Set<String> fieldsBeyond(long heapBytes, Source document) {
        return indexingCost.get().fieldsBeyond(Math.max(heapBytes, IndexingCost.MAX_BYTES), document);
    }

    /** Builds the Lucene documents of an accepted document, to be added as one block. It never rejects the document. */
    public List<Document> documents(String id, StoredDocument document) {
        return documents(id, document, Set.of());
    }

    /** As {@link #documents(String, StoredDocument)}, with some fields left out and listed as ignored. */
    public List<Document> documents(String id, StoredDocument document, Set<String> leftOut) {
        // Indexed prefixes can double a document's cost and are not counted in it, so only small documents get them.
        boolean withPrefixes = indexingCostShare(document.source()) < 0.5;
        DocumentBuilder builder = new DocumentBuilder(fields, id, leftOut, withPrefixes);
        DocumentParser.visit(mapping(), options, document.source(), builder);
        return builder.finish(document);
    }

    /** Throws if analysis would lose part of the document. */
    public void checkAnalysis(Source document, DocumentCheck.Scope scope) {
        analysisCheck.get().check(document, scope);
    }

    /** Does nothing unless some field's analyzer runs a regular expression. */
    void checkRegexAnalysis(Source part) {
        if (!regexFields.get().isEmpty()) {
            analysisCheck.get().checkPart(part);
        }
    }

    /** Whether a check of this scope may run the field's analyzer. */
    boolean mayAnalyze(String field, DocumentCheck.Scope scope) {
        return scope.runsRegexes() || !regexFields.get().contains(field);
    }

    /** Builds the fallback for a document that Lucene rejects. It can be found by its id, but not by any field. */
    public Document documentWithoutFields(String id, StoredDocument document) {
        DocumentBuilder builder = new DocumentBuilder(fields, id, Set.of(), false);
        builder.ignored(LuceneFieldNames.SOURCE);
        return builder.finish(document).getLast();
    }

    /** Returns the index analyzer of a field. A writer must also take the gaps between the field's values from it. */
    public Analyzer indexAnalyzer(String luceneField) {
        boolean completion = luceneField.endsWith(LuceneFieldNames.COMPLETION_SUFFIX);
        int end = luceneField.length() - (completion ? LuceneFieldNames.COMPLETION_SUFFIX.length() : 0);
        return switch (fields.get(luceneField.substring(0, end))) {
            case TextField text -> text.indexAnalyzer();
            case CompletionField suggestions -> suggestions.indexAnalyzer();
            case KeywordField keyword -> keyword.wholeValueAnalyzer(analyzers);
            case null, default ->
                analyzers.analyzer(
                        luceneField.endsWith(LuceneFieldNames.PREFIXES_SUFFIX) ? "keyword" : IndexAnalyzers.DEFAULT,
                        AnalyzerUse.INDEX);
        };
    }

    /** Says whether a Lucene field is the one whose terms {@link #scopeBits} is made from. */
    public static boolean holdsNestedPaths(String luceneField) {
        return luceneField.equals(LuceneFieldNames.NESTED_PATH);
    }
}
