package tidemark.search.query;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.MultiReader;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.util.BytesRef;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Wildcards;
import tidemark.core.mapping.FieldMapping;
import tidemark.search.field.IndexSchema;
import tidemark.search.field.PercolatorField;
import tidemark.search.query.lucene.QueryRequirements;
import tidemark.search.query.lucene.RequirementsIndex;

/**
 * Works out what one saved query requires of a document, as it is indexed. A part of the query that depends on the time
 * or on the terms of the index requires nothing, because it means something else in each percolation.
 *
 * <p>The rest depends on the mapping, which may change later. So the query also gets a fingerprint of each field or
 * pattern that it names, and a percolation runs every query whose fingerprint is out of date. Not thread-safe.
 */
public final class SavedQueryAnalyzer {
    private static final Instant EARLIER = Instant.parse("2001-02-03T04:05:06Z");
    private static final Instant LATER = Instant.parse("2099-08-07T16:25:34Z");
    private static final char SEPARATOR = ':';
    private static final int MAX_PATTERN_LENGTH = 1000;

    /** Describing a field takes longer than building most queries on it. */
    private static final LoadingCache<FieldMapping, Long> FIELD_HASHES = Caffeine.newBuilder()
            .executor(Runnable::run)
            .weakKeys()
            .build(field ->
                    Hashing.murmur3_128().hashUnencodedChars(field.toString()).asLong());

    private final EmptySearcher searcher = new EmptySearcher();
    private final FieldUses uses = new FieldUses(new TreeSet<>(), new TreeSet<>());
    private final QueryContext earlier;
    private final QueryContext later;

    /**
     * The names that a query resolves.
     *
     * @param patterns all its field names and patterns
     * @param unmapped the fields that it searches by name, but that the mapping lacks
     */
    record FieldUses(SortedSet<String> patterns, SortedSet<String> unmapped) {}

    private SavedQueryAnalyzer(IndexSchema schema) {
        earlier = QueryContext.ofSavedQuery(schema, searcher, EARLIER, uses);
        later = QueryContext.ofSavedQuery(schema, searcher, LATER, uses);
    }

    /** Adds the requirements of their saved queries to the Lucene documents of one source, and returns them. */
    public static List<Document> withRequirements(IndexSchema schema, List<Document> block) {
        for (PercolatorField field : schema.percolators()) {
            for (Document document : block) {
                BytesRef saved = document.getBinaryValue(field.name());
                if (saved != null) {
                    new SavedQueryAnalyzer(schema).analyze(saved, field, document);
                }
            }
        }
        return block;
    }

    /** Throws unless the query can be built, and all the fields that it searches by name are mapped. */
    static void check(IndexSchema schema, Clause query) {
        SavedQueryAnalyzer analyzer = new SavedQueryAnalyzer(schema);
        QueryFailures.refusing(() -> {
            try {
                return analyzer.searcher.rewrite(query.toQuery(analyzer.earlier));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        if (!analyzer.uses.unmapped().isEmpty()) {
            throw ErrorType.QUERY_SHARD.exception("No field mapping can be found for the field with name ["
                    + analyzer.uses.unmapped().first() + "]");
        }
    }

    /** Matches the saved queries whose indexed requirements are missing, or may no longer hold. */
    static Query outOfDate(PercolatorField field, QueryContext context) throws IOException {
        List<BytesRef> stale = new ArrayList<>();
        Terms states = MultiTerms.getTerms(context.searcher().getIndexReader(), field.stateName());
        TermsEnum each = states == null ? TermsEnum.EMPTY : states.iterator();
        for (BytesRef term = each.next(); term != null; term = each.next()) {
            String state = term.utf8ToString();
            if (!state.equals(fingerprint(state.substring(state.indexOf(SEPARATOR) + 1), context.schema()))) {
                stale.add(BytesRef.deepCopyOf(term));
            }
        }
        return new TermInSetQuery(field.stateName(), stale);
    }

    static JsonCursor read(BytesRef saved) {
        return JsonCursor.of(Json.parse(saved.bytes, saved.offset, saved.length), "query", ErrorType.PARSING);
    }

    private void analyze(BytesRef saved, PercolatorField field, Document document) {
        QueryRequirements requirements;
        try {
            requirements = requirementsOf(QueryDslParser.parseTree(read(saved)));
        } catch (TidemarkException unsuitable) {
            // The query stays unanalyzed, so each percolation runs it and reports what is wrong.
            return;
        }
        if (uses.patterns().stream().allMatch(pattern -> pattern.length() <= MAX_PATTERN_LENGTH)) {
            document.removeFields(field.stateName());
            uses.patterns()
                    .forEach(pattern -> document.add(new StringField(
                            field.stateName(), fingerprint(pattern, earlier.schema()), Field.Store.NO)));
            new RequirementsIndex(field.name()).add(requirements, document);
        }
    }

    private QueryRequirements requirementsOf(Clause clause) {
        return switch (clause) {
            case BoolClause bool ->
                QueryRequirements.ofBoolean(
                        requirementsOf(Iterables.concat(bool.must(), bool.filter())),
                        requirementsOf(bool.should()),
                        bool.minimumShouldMatch()
                                .map(minimum -> minimum.of(bool.should().size()))
                                .orElse(0));
            case DisMaxClause best -> QueryRequirements.anyOf(requirementsOf(best.queries()));
            case BoostAndNameClause named -> requirementsOf(named.clause());
            case BoostingClause boosting -> requirementsOf(boosting.positive());
            case ConstantScoreClause constant -> requirementsOf(constant.filter());
            case FunctionScoreClause scored -> requirementsOf(scored.query());
            // The terms of a percolated document include those of its nested objects.
            case NestedClause nested -> requirementsOf(nested.query());
            default -> {
                searcher.wasRead = false;
                Query query = QueryFailures.refusing(() -> clause.toQuery(earlier));
                boolean isFixed =
                        !searcher.wasRead && query.equals(QueryFailures.refusing(() -> clause.toQuery(later)));
                yield isFixed ? QueryRequirements.of(query) : QueryRequirements.NONE;
            }
        };
    }

    private List<QueryRequirements> requirementsOf(Iterable<Clause> clauses) {
        return Streams.stream(clauses).map(this::requirementsOf).toList();
    }

    private static String fingerprint(String pattern, IndexSchema schema) {
        Hasher hash = Hashing.murmur3_128()
                .newHasher()
                .putUnencodedChars(schema.metadata().settings().defaultFields().toString());
        for (String name :
                Wildcards.isPattern(pattern) ? schema.fieldsMatching(pattern).keySet() : Set.of(pattern)) {
            hash.putBoolean(schema.runtimeFields().containsKey(name));
            schema.mapping().field(name).ifPresent(field -> hash.putLong(FIELD_HASHES.get(field)));
        }
        return Long.toHexString(hash.hash().asLong()) + SEPARATOR + pattern;
    }

    /** A searcher of no documents, which notes whether a query asks about them as it is built. */
    private static final class EmptySearcher extends IndexSearcher {
        private boolean wasRead;

        EmptySearcher() {
            super(emptyReader());
        }

        @Override
        public IndexReader getIndexReader() {
            wasRead = true;
            return super.getIndexReader();
        }

        private static IndexReader emptyReader() {
            try {
                return new MultiReader();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
