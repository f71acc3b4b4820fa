package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.elasticsearch._helpers.bulk.BulkIngester;
import co.elastic.clients.elasticsearch._types.CommonStatsFlag;
import co.elastic.clients.elasticsearch._types.ElasticsearchException;
import co.elastic.clients.elasticsearch._types.HealthStatus;
import co.elastic.clients.elasticsearch._types.Level;
import co.elastic.clients.elasticsearch._types.Result;
import co.elastic.clients.elasticsearch._types.SortOrder;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.elasticsearch.cat.indices.IndicesRecord;
import co.elastic.clients.elasticsearch.core.BulkResponse;
import co.elastic.clients.elasticsearch.core.IndexResponse;
import co.elastic.clients.elasticsearch.core.SearchResponse;
import co.elastic.clients.elasticsearch.core.UpdateResponse;
import co.elastic.clients.elasticsearch.core.bulk.BulkResponseItem;
import co.elastic.clients.elasticsearch.core.search.Hit;
import co.elastic.clients.elasticsearch.indices.stats.IndexStats;
import co.elastic.clients.json.JsonData;
import co.elastic.clients.json.jackson.JacksonJsonpMapper;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The official client fails on any reply that lacks a field it requires, so every call here checks a reply's shape. */
class JavaClientTest {
    private static final List<String> DISTRICTS = List.of("朝阳", "海淀", "东城");

    record Home(String district, int price) {}

    private final String index = TestNode.newIndexName();
    private final ElasticsearchClient client = ElasticsearchClient.of(
            config -> config.host(TestNode.rest().url()).useCompression(true).jsonMapper(new JacksonJsonpMapper()));

    @BeforeEach
    void createIndex() throws IOException {
        client.indices()
                .create(create -> create.index(index)
                        .settings(settings -> settings.numberOfShards("2"))
                        .mappings(fields -> fields.properties("district", field -> field.keyword(keyword -> keyword))
                                .properties("price", field -> field.integer(integer -> integer))));
    }

    @AfterEach
    void close() throws IOException {
        client.indices().delete(delete -> delete.index(index));
        client.close();
    }

    @Test
    void readsTheNodeAndItsIndices() throws IOException {
        assertThat(client.ping().value()).isTrue();
        assertThat(client.info().version().number()).startsWith("9.");
        assertThat(client.cluster().health().status()).isEqualTo(HealthStatus.Green);
        assertThat(client.cat().indices(cat -> cat.index(index)).indices())
                .extracting(IndicesRecord::pri)
                .containsExactly("2");
        assertThat(client.indices()
                        .get(get -> get.index(index))
                        .get(index)
                        .mappings()
                        .properties())
                .containsOnlyKeys("district", "price");
    }

    @Test
    void writesReadsUpdatesAndDeletesADocument() throws IOException {
        String id = "a/中 b+c%";
        IndexResponse first = client.index(put -> put.index(index).id(id).document(new Home("朝阳", 520)));
        UpdateResponse<Home> cut = client.update(
                update -> update.index(index)
                        .id(id)
                        .script(script -> script.source(
                                        source -> source.scriptString("ctx._source.price -= params.cut"))
                                .params("cut", JsonData.of(21)))
                        .source(source -> source.fetch(true)),
                Home.class);

        assertThat(cut.get().source()).isEqualTo(new Home("朝阳", 499));
        assertThatThrownBy(() -> client.index(put -> put.index(index)
                        .id(id)
                        .ifSeqNo(first.seqNo())
                        .ifPrimaryTerm(first.primaryTerm())
                        .document(new Home("朝阳", 540))))
                .hasMessageContaining("version_conflict_engine_exception");
        assertThat(client.mget(get -> get.index(index).ids(id, "8"), Home.class).docs())
                .extracting(doc -> doc.result().source())
                .containsExactly(new Home("朝阳", 499), null);
        assertThat(client.delete(delete -> delete.index(index).id(id)).result()).isEqualTo(Result.Deleted);
        assertThat(client.get(get -> get.index(index).id(id), Home.class).found())
                .isFalse();
    }

    @Test
    void understandsOurErrors() throws IOException {
        Map<String, String> bad = Map.of("price", "cheap");

        BulkResponse bulk = client.bulk(request -> request.index(index)
                .operations(item -> item.index(put -> put.document(bad)))
                .operations(item -> item.create(put -> put.document(new Home("朝阳", 520)))));

        assertThat(bulk.items()).extracting(BulkResponseItem::status).containsExactly(400, 201);
        assertThatThrownBy(() -> client.index(put -> put.index(index).document(bad)))
                .isInstanceOfSatisfying(
                        ElasticsearchException.class,
                        refusal -> assertThat(refusal.error().type()).isEqualTo("document_parsing_exception"));
    }

    @Test
    void searchesWhatItsBulkIngesterLoaded() throws IOException {
        try (BulkIngester<Void> ingester = BulkIngester.of(
                options -> options.client(client).maxOperations(100).maxConcurrentRequests(3))) {
            for (int price = 0; price < 900; price++) {
                Home home = new Home(DISTRICTS.get(price % 3), price);
                ingester.add(item -> item.index(put -> put.index(index).document(home)));
            }
        }
        client.indices().refresh(refresh -> refresh.index(index));

        SearchResponse<Home> found = client.search(
                search -> search.index(index)
                        .query(query -> query.range(range ->
                                range.number(price -> price.field("price").lt(5.0))))
                        .sort(sort -> sort.field(field -> field.field("price").order(SortOrder.Desc)))
                        .size(2)
                        .aggregations("districts", facet -> facet.terms(terms -> terms.field("district")))
                        .aggregations("prices", facet -> facet.stats(stats -> stats.field("price"))),
                Home.class);

        assertThat(client.count(count -> count.index(index)).count()).isEqualTo(900);
        assertThat(found.hits().hits()).extracting(Hit::source).containsExactly(new Home("海淀", 4), new Home("朝阳", 3));
        assertThat(found.aggregations().get("districts").sterms().buckets().array())
                .extracting(bucket -> bucket.key().stringValue(), bucket -> bucket.docCount())
                .containsExactly(tuple("朝阳", 2L), tuple("海淀", 2L), tuple("东城", 1L));
        assertThat(found.aggregations().get("prices").stats().sum()).isEqualTo(10);
    }

    @Test
    void readsStatisticsAndTables() throws IOException {
        addTwoHomes();

        IndexStats measured = client.indices()
                .stats(stats -> stats.index(index).metric(CommonStatsFlag.Docs, CommonStatsFlag.Store))
                .all()
                .total();

        assertThat(measured.docs().count()).isEqualTo(2);
        assertThat(measured.docs().totalSizeInBytes()).isPositive();
        assertThat(client.cluster()
                        .health(health -> health.index(index).level(Level.Shards))
                        .indices()
                        .get(index)
                        .shards())
                .hasSize(2);
        assertThat(client.cat().shards(cat -> cat.index(index)).shards()).hasSize(2);
        assertThat(client.cat().segments(cat -> cat.index(index)).segments()).isNotEmpty();
        assertThat(client.cat()
                        .count(cat -> cat.index(index))
                        .countRecords()
                        .getFirst()
                        .count())
                .isEqualTo("2");
        assertThat(client.cat().health().healthRecords()).hasSize(1);
        assertThat(client.cat().nodes().nodes()).hasSize(1);
    }

    @Test
    void readsATemplate() throws IOException {
        String pattern = index + "-*";
        client.indices().putIndexTemplate(put -> put.name(index).indexPatterns(pattern));

        assertThat(client.indices().getIndexTemplate(get -> get.name(index)).indexTemplates())
                .flatExtracting(item -> item.indexTemplate().indexPatterns())
                .containsExactly(pattern);

        client.indices().deleteIndexTemplate(delete -> delete.name(index));
    }

    @Test
    void readsExplanations() throws IOException {
        addTwoHomes();
        Query east =
                Query.of(query -> query.match(match -> match.field("district").query("朝阳")));

        assertThat(client.search(search -> search.index(index).query(east).explain(true), Home.class)
                        .hits()
                        .hits())
                .extracting(hit -> hit.explanation().value())
                .containsExactly(1f);
        assertThat(client.explain(explain -> explain.index(index).id("1").query(east), Home.class)
                        .matched())
                .isTrue();
        assertThat(client.indices()
                        .validateQuery(check -> check.index(index).query(east).explain(true))
                        .valid())
                .isTrue();
        assertThat(client.fieldCaps(caps -> caps.index(index).fields("price")).fields())
                .containsOnlyKeys("price");
        assertThat(client.indices()
                        .analyze(analyze ->
                                analyze.analyzer("standard").text("Sea view").explain(true))
                        .detail()
                        .analyzer()
                        .tokens())
                .extracting(token -> token.token())
                .containsExactly("sea", "view");
    }

    @Test
    void maintainsAnIndexAndChangesItByQuery() throws IOException {
        addTwoHomes();
        String alias = index + "-alias";
        client.indices().putAlias(put -> put.index(index).name(alias));
        client.indices().forcemerge(merge -> merge.index(alias));
        client.indices().flush(flush -> flush.index(alias));
        String pit = client.openPointInTime(open -> open.index(alias).keepAlive(time -> time.time("1m")))
                .id();

        assertThat(client.closePointInTime(close -> close.id(pit)).succeeded()).isTrue();
        assertThat(client.cat().aliases(cat -> cat.name(alias)).aliases()).hasSize(1);
        assertThat(client.updateByQuery(update -> update.index(alias).refresh(true))
                        .updated())
                .isEqualTo(2);
        assertThat(client.deleteByQuery(delete -> delete.index(alias).query(query -> query.matchAll(all -> all)))
                        .deleted())
                .isEqualTo(2);
    }

    /** Each aggregation is named for the type that the client should take it for. */
    @Test
    void readsEveryShapeOfAggregation() throws IOException {
        addTwoHomes();
        String body = """
                {"aggs": {
                  "lterms": {"terms": {"field": "price"}},
                  "range": {"range": {"field": "price", "ranges": [{"to": 600}]}},
                  "date_range": {"date_range": {"field": "listed", "ranges": [{"to": "now"}]}},
                  "ip_range": {"ip_range": {"field": "agent", "ranges": [{"mask": "10.0.0.0/8"}]}},
                  "histogram": {"histogram": {"field": "price", "interval": 100}},
                  "date_histogram": {"date_histogram": {"field": "listed", "calendar_interval": "day"}},
                  "filter": {"filter": {"match_all": {}}},
                  "filters": {"filters": {"filters": {"all": {"match_all": {}}}}},
                  "missing": {"missing": {"field": "price"}},
                  "global": {"global": {}},
                  "composite": {"composite": {"sources": [{"district": {"terms": {"field": "district"}}}]}},
                  "top_hits": {"top_hits": {}},
                  "min": {"min": {"field": "price"}},
                  "value_count": {"value_count": {"field": "price"}},
                  "extended_stats": {"extended_stats": {"field": "price"}},
                  "cardinality": {"cardinality": {"field": "price"}},
                  "tdigest_percentiles": {"percentiles": {"field": "price"}},
                  "tdigest_percentile_ranks": {"percentile_ranks": {"field": "price", "values": [600]}}}}""";

        SearchResponse<Home> found =
                client.search(search -> search.index(index).withJson(new StringReader(body)), Home.class);

        assertThat(found.aggregations())
                .hasSize(18)
                .allSatisfy((name, aggregate) ->
                        assertThat(aggregate._kind().jsonValue()).isEqualTo(name));
    }

    private void addTwoHomes() throws IOException {
        client.index(put -> put.index(index).id("1").document(new Home("朝阳", 520)));
        client.index(put -> put.index(index).id("2").document(new Home("海淀", 700)));
        client.indices().refresh(refresh -> refresh.index(index));
    }
}
