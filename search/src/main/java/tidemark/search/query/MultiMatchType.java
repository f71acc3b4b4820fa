package tidemark.search.query;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;
import tidemark.search.query.lucene.Combine;

/** How the matches of a text in several fields come together. */
enum MultiMatchType {
    BEST_FIELDS(MatchKind.TERMS, 0),
    MOST_FIELDS(MatchKind.TERMS, 1),
    CROSS_FIELDS(MatchKind.TERMS, 0),
    PHRASE(MatchKind.PHRASE, 0),
    PHRASE_PREFIX(MatchKind.PHRASE_PREFIX, 0),
    BOOL_PREFIX(MatchKind.BOOL_PREFIX, 1);

    private final MatchKind kind;
    private final float usualTieBreaker;

    MultiMatchType(MatchKind kind, float usualTieBreaker) {
        this.kind = kind;
        this.usualTieBreaker = usualTieBreaker;
    }

    float tieBreaker(JsonCursor options) {
        return Options.tieBreaker(options, usualTieBreaker);
    }

    boolean allowsFuzziness() {
        return !kind.isPhrase() && this != CROSS_FIELDS;
    }

    /** Empty when analysis leaves nothing of the text in any field. */
    Optional<Query> match(TextMatcher matcher, List<WeightedField> fields, String text, float tieBreaker) {
        if (this != CROSS_FIELDS || fields.isEmpty()) {
            return WeightedField.bestOf(fields, tieBreaker, field -> matcher.match(field, kind, text));
        }
        Map<Analyzer, List<WeightedField>> groups = fields.stream()
                .collect(Collectors.groupingBy(
                        weighted -> matcher.analyzer(weighted.field(), false),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<Query> queries = groups.values().stream()
                .map(group -> group.size() == 1
                                || matcher.matchesWhole(group.getFirst().field())
                        ? BEST_FIELDS.match(matcher, group, text, tieBreaker)
                        : matcher.matchAcross(group, text, tieBreaker))
                .flatMap(Optional::stream)
                .toList();
        return queries.isEmpty() ? Optional.empty() : Optional.of(Combine.bestOf(queries, tieBreaker));
    }
}
