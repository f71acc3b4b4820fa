package tidemark.search.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tidemark.core.json.Source;

class ExactQueriesTest {
    private static final OneShard HOMES =
            new OneShard("""
            {'code': {'type': 'keyword'}, 'tag': {'type': 'keyword', 'normalizer': 'lowercase'},
             'note': {'type': 'keyword', 'index': false}, 'price': {'type': 'integer'}, 'seen': {'type': 'date'},
             'place': {'type': 'geo_point'}, 'owner': {'properties': {'name': {'type': 'text'}}},
             'rooms': {'type': 'nested', 'properties': {'use': {'type': 'keyword'}, 'area': {'type': 'integer'},
               'windows': {'type': 'nested', 'properties': {'facing': {'type': 'keyword'}}}}}}""", """
            {'code': 'AB-1', 'tag': 'Sunny', 'note': 'damp', 'price': 100, 'seen': '2024-05-16T20:00:00Z',
             'place': '39.9,116.4',
             'rooms': [{'use': 'bed', 'area': 9}, {'use': 'living', 'area': 30, 'windows': {'facing': 'south'}}]}""", """
            {'code': 'ab-22', 'price': 200, 'seen': '2024-04-30T00:00:00Z', 'place': '31.2,121.5',
             'owner': {'name': 'Li'}, 'rooms': {'use': 'bed', 'area': 20, 'windows': {'facing': 'north'}}}""", "{'code': 'C*', 'price': [300, 50], 'place': '-17.8,179.5'}");

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            {'term': {'code': 'ab-1'}}                                                       =>
            {'term': {'code': {'value': 'ab-1', 'case_insensitive': true}}}                  => 0
            {'term': {'tag': 'SUNNY'}}                                                       => 0
            {'terms': {'price': [50, '200', 7.5]}}                                           => 12
            {'terms': {'price': []}}                                                         =>
            {'ids': {'values': [2, '0', 'none']}}                                            => 02
            {'prefix': {'code': 'ab'}}                                                       => 1
            {'prefix': {'_index': 'ho'}}                                                     => 012
            {'prefix': {'note': 'da'}}                                                       => 0
            {'wildcard': {'code': {'value': 'ab-?', 'case_insensitive': true}}}              => 0
            {'wildcard': {'code': '*\\\\*'}}                                                 => 2
            {'wildcard': {'tag': 'SU*'}}                                                     => 0
            {'regexp': {'code': '[a-z]+-<10-30>'}}                                           => 1
            {'regexp': {'code': '~(C.)'}}                                                    => 01
            {'regexp': {'code': {'value': '~(C.)', 'flags': 'NONE'}}}                        =>
            {'exists': {'field': 'owner'}}                                                   => 1
            {'exists': {'field': 't*'}}                                                      => 0
            {'range': {'price': {'gt': 100, 'lte': 200.5}}}                                  => 1
            {'range': {'price': {'from': 100, 'to': 200, 'include_upper': false}}}           => 0
            {'range': {'_seq_no': {'gte': 1}}}                                               => 12
            {'range': {'seen': {'gte': 'now/d'}}}                                            =>
            {'range': {'seen': {'gte': 'now/d', 'time_zone': '+08:00'}}}                     => 0
            {'range': {'seen': {'lte': '30/04/2024', 'format': 'dd/MM/yyyy'}}}               => 1
            {'range': {'seen': {'gt': 2030}}}                                                => 01
            {'geo_distance': {'place': [116.4, 40], 'distance': '12km'}}                     => 0
            {'geo_distance': {'place': 'wx4g', 'distance': '800mi'}}                         => 01
            {'geo_distance': {'nowhere': '0,0', 'distance': 1, 'ignore_unmapped': true}}     =>
            {'geo_bounding_box': {'place': {'top_left': '0,170', 'bottom_right': '-20,-170'}}} => 2
            {'geo_bounding_box': {'place': {'top_left': 'wx4', 'bottom_right': 'wx4'}}}      => 0
            {'geo_bounding_box': {'place': {'wkt': 'BBOX (120, 122, 32, 30)'}}}              => 1
            {'bool': {}}                                                                     => 012
            {'bool': {'must_not': {'term': {'price': 100}}}}                                 => 12
            {'bool': {'filter': {'exists': {'field': 'seen'}}, 'should': {'term': {'price': 100}}}} => 01
            {'bool': {'should': [{'term': {'price': 50}}, {'range': {'price': {'gt': 150}}}], 'minimum_should_match': 2}} => 2
            {'term': {'rooms.use': 'bed'}}                                                   =>
            {'nested': {'path': 'rooms', 'query': {'query_string': {'query': 'rooms.use:bed AND rooms.area:>15'}}}} => 1
            {'nested': {'path': 'rooms', 'query': {'bool': {'must_not': {'term': {'rooms.use': 'bed'}}}}}} => 0
            {'nested': {'path': 'rooms.windows', 'query': {'term': {'rooms.windows.facing': 'north'}}}} => 1
            {'function_score': {'field_value_factor': {'field': 'price'}, 'min_score': 100}} => 01
            """)
    void aQueryFindsTheHomesThatFitIt(String query, String expected) {
        assertThat(HOMES.find(query).stream().sorted().map(String::valueOf).collect(Collectors.joining()))
                .isEqualTo(Objects.toString(expected, ""));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            {'constant_score': {'filter': {'term': {'price': 200}}, 'boost': 3}} => 3
            {'dis_max': {'queries': [{'match_all': {'boost': 4}}, {'match_all': {'boost': 2}}], 'tie_breaker': 0.5}} => 5
            {'boosting': {'positive': {'match_all': {}}, 'negative': {'term': {'price': 200}}, 'negative_boost': 0.2}} => 0.2
            {'function_score': {'gauss': {'price': {'origin': 100, 'scale': 50}}}} => 0.0625
            {'function_score': {'exp': {'seen': {'origin': '2024-05-11', 'scale': '10d', 'offset': '1d', 'decay': 0.3}}}} => 0.3
            {'function_score': {'linear': {'place': {'origin': '32.2,121.5', 'scale': '111195m'}}}} => 0.5
            {'function_score': {'field_value_factor': {'field': 'price', 'factor': 2, 'modifier': 'sqrt'}, 'boost_mode': 'sum'}} => 21
            {'function_score': {'functions': [{'weight': 5}, {'weight': 7, 'filter': {'term': {'price': 100}}}, {'weight': 2}]}} => 10
            {'function_score': {'functions': [{'weight': 5}, {'weight': 2}], 'score_mode': 'sum', 'max_boost': 6}} => 6
            {'function_score': {'functions': [{'weight': 3}, {'field_value_factor': {'field': 'price'}}], 'score_mode': 'avg'}} => 50.75
            """)
    void theSecondHomeScoresWhatTheFormulaSays(String query, float expected) {
        assertThat(HOMES.scores(query).get(1)).isCloseTo(expected, within(1e-4f));
    }

    @Test
    void aKeywordIsRankedOnlyIfItHasNorms() {
        OneShard shard = new OneShard("""
                {'counted': {'type': 'keyword', 'index_options': 'freqs'}, 'normed': {'type': 'keyword', 'norms': true}}""", "{'counted': 'a', 'normed': 'a'}");

        for (String query : List.of("term", "match")) {
            assertThat(shard.scores("{'" + query + "': {'counted': 'a'}}").get(0))
                    .isEqualTo(1);
            assertThat(shard.scores("{'" + query + "': {'normed': 'a'}}").get(0))
                    .isLessThan(1);
        }
    }

    @Test
    void aNestedQueryScoresByItsObjectsAsAsked() {
        Function<String, Float> score = mode -> HOMES.scores(
                        "{'nested': {'path': 'rooms', 'score_mode': '" + mode
                                + "', 'query': {'function_score': {'field_value_factor': {'field': 'rooms.area', 'missing': 0}}}}}")
                .get(0);

        assertThat(Stream.of("avg", "sum", "min", "max", "none").map(score)).containsExactly(19.5f, 39f, 9f, 30f, 0f);
    }

    @Test
    void randomScoresRepeatUnderOneSeedAndChangeWithIt() {
        String query = "{'function_score': {'random_score': {'seed': %d, 'field': 'code'}}}";

        Map<Integer, Float> scores = HOMES.scores(query.formatted(1));

        assertThat(scores.values()).doesNotHaveDuplicates().allMatch(score -> score >= 0 && score < 1);
        assertThat(scores).isEqualTo(HOMES.scores(query.formatted(1))).isNotEqualTo(HOMES.scores(query.formatted(2)));
    }

    @Test
    void namesAndInnerHitsAreNotedForTheFetchPhase() {
        QueryContext context = HOMES.context();

        HOMES.scores("""
                {'nested': {'path': 'rooms', '_name': 'outer', 'inner_hits': {'name': 'bright'}, 'query':
                  {'nested': {'path': 'rooms.windows', 'inner_hits': {}, 'query': {'match_all': {'_name': 'inner'}}}}}}""", context);

        assertThat(context.namedQueries()).containsOnlyKeys("outer", "inner");
        assertThat(context.innerHits()).singleElement().satisfies(rooms -> {
            assertThat(rooms.name()).isEqualTo("bright");
            assertThat(rooms.children()).extracting(InnerHitsRequest::name).containsExactly("rooms.windows");
        });
    }

    @Test
    void aLookupIsReplacedByTheValuesOfItsDocument() {
        JsonNode request = OneShard.json("""
                {'query': {'terms': {'code': {'index': 'buyers', 'id': '7', 'path': 'likes.code'}}},
                 'post_filter': {'terms': {'code': {'index': 'buyers', 'id': 'gone', 'path': 'likes'}}}}""").node();
        Source buyer = Source.of("{\"likes\": [{\"code\": [\"a\", null]}, {\"code\": \"b\"}], \"likes.code\": 3}");

        TermsLookup.resolveAll(
                request,
                lookup -> Optional.of(buyer).filter(source -> lookup.id().equals("7")));

        assertThat(request)
                .isEqualTo(OneShard.json(
                                "{'query': {'terms': {'code': ['a', 'b', 3]}}, 'post_filter': {'terms': {'code': []}}}")
                        .node());
    }
}
