package tidemark.cluster.action;

import static java.util.Map.entry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.search.Consistency;
import tidemark.cluster.search.SearchCommand.Tolerance;
import tidemark.cluster.search.SearchContextId;
import tidemark.cluster.transport.MessageCodec;
import tidemark.cluster.transport.Schema;
import tidemark.core.access.Principal;
import tidemark.core.catalog.IndexOptions.Expansion;
import tidemark.core.cluster.Role;
import tidemark.core.error.Failure;
import tidemark.core.json.Json;
import tidemark.core.keys.BatchResult;
import tidemark.core.keys.KeyBatch;
import tidemark.core.log.Answer;
import tidemark.core.log.AnswerFormat;
import tidemark.core.log.CommandFormat;
import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;
import tidemark.core.log.Envelope;
import tidemark.core.log.KeyBatchFormat;
import tidemark.core.log.ShardEntryFormat;
import tidemark.core.log.ShardPage;
import tidemark.core.time.DateFormat;
import tidemark.core.write.Verdict;
import tidemark.core.write.WriteCondition;
import tidemark.search.aggregation.bucket.AutoDateHistogramAggregation;
import tidemark.search.aggregation.bucket.HistogramAggregation;
import tidemark.search.aggregation.bucket.KeyedBuckets;
import tidemark.search.aggregation.bucket.MultiTermsAggregation;
import tidemark.search.aggregation.bucket.RangeAggregation;
import tidemark.search.aggregation.bucket.SignificantTermsAggregation;
import tidemark.search.aggregation.bucket.SingleBucketAggregation;
import tidemark.search.aggregation.bucket.TermsAggregation;
import tidemark.search.aggregation.composite.CompositeAggregation;
import tidemark.search.aggregation.metric.CardinalityAggregation;
import tidemark.search.aggregation.metric.GeoExtentAggregation;
import tidemark.search.aggregation.metric.PercentilesAggregation;
import tidemark.search.aggregation.metric.ScriptedMetricAggregation;
import tidemark.search.aggregation.metric.StatsSummary;
import tidemark.search.aggregation.metric.TopHitsAggregation;
import tidemark.search.aggregation.metric.TopMetricsAggregation;
import tidemark.search.aggregation.metric.ValueCountAggregation;
import tidemark.search.aggregation.metric.WeightedAvgAggregation;
import tidemark.search.aggregation.tree.BucketScope;
import tidemark.search.aggregation.tree.NamedAggregations;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.aggregation.values.ValueFormat;
import tidemark.search.field.NumericFormat;
import tidemark.search.request.SearchRequest;
import tidemark.search.shard.ReaderChoice;
import tidemark.search.sort.SortValue;
import tidemark.search.suggest.SuggestionOption;

/**
 * The ids and conversions of the types that the actions send. An id must never change its meaning. {@code ProtocolTest}
 * pins all of this.
 */
public final class Protocol {
    private record DatePattern(String pattern, String locale) {}

    private record SentFailure(
            String type,
            int status,
            String reason,
            JsonNode details,
            @Nullable Failure cause) {
        static SentFailure of(Failure failure) {
            return new SentFailure(
                    failure.type(), failure.status(), failure.reason(), Json.tree(failure.details()), failure.cause());
        }

        Failure toFailure() {
            return new Failure(type, status, reason, ImmutableMap.copyOf(Json.plainFields(details)), cause);
        }
    }

    private Protocol() {}

    /** Returns a codec for one node. It remembers the indices that other nodes have sent to that node. */
    public static MessageCodec newCodec() {
        return new MessageCodec(newSchema());
    }

    public static Schema newSchema() {
        Schema schema = new Schema();
        declareStoredFormats(schema);
        declareConversions(schema);
        declareSubtypes(schema);
        declareConstants(schema);
        return schema;
    }

    /** These types are sent in the formats in which the log stores them, which {@code FormatTest} pins. */
    private static void declareStoredFormats(Schema schema) {
        schema.convert(Envelope.class, byte[].class, CommandFormat::encode, CommandFormat::decode);
        schema.convert(Answer.class, byte[].class, AnswerFormat::encode, AnswerFormat::decode);
        schema.convert(
                Verdict.class,
                Answer.class,
                verdict -> new Answer.Verdicts(List.of(verdict)),
                answer -> ((Answer.Verdicts) answer).verdicts().getFirst());
        embed(schema, ShardPage.class, ShardEntryFormat::encode, ShardEntryFormat::decodePage);
        embed(schema, KeyBatch.class, KeyBatchFormat::encode, KeyBatchFormat::decodeBatch);
        embed(schema, BatchResult.class, KeyBatchFormat::encode, KeyBatchFormat::decodeResult);
    }

    private static <T> void embed(
            Schema schema, Class<T> type, BiConsumer<T, Encoder> encode, Function<Decoder, T> decode) {
        schema.convert(
                type,
                byte[].class,
                value -> {
                    Encoder out = Encoder.value();
                    encode.accept(value, out);
                    return out.toBytes();
                },
                bytes -> decode.apply(Decoder.value(bytes)));
    }

    private static void declareConversions(Schema schema) {
        schema.convert(Failure.class, SentFailure.class, SentFailure::of, SentFailure::toFailure);
        schema.convert(SearchRequest.class, ObjectNode.class, SearchRequest::body, SearchRequest::parse);
        schema.convert(
                NumericFormat.Decimal.class, String.class, NumericFormat.Decimal::pattern, NumericFormat.Decimal::of);
        schema.convert(
                DateFormat.class,
                DatePattern.class,
                format -> new DatePattern(format.pattern(), format.locale().toLanguageTag()),
                sent -> DateFormat.of(sent.pattern(), Locale.forLanguageTag(sent.locale())));
    }

    private static void declareSubtypes(Schema schema) {
        schema.subtypes(
                WriteCondition.class,
                Map.ofEntries(
                        entry(1, WriteCondition.None.class),
                        entry(2, WriteCondition.Absent.class),
                        entry(3, WriteCondition.SeqNo.class),
                        entry(4, WriteCondition.Version.class),
                        entry(5, WriteCondition.External.class)));
        schema.subtypes(
                ReaderChoice.class,
                Map.of(1, ReaderChoice.Latest.class, 2, ReaderChoice.Pinned.class, 3, ReaderChoice.Missed.class));
        schema.subtypes(
                SortValue.class,
                Map.ofEntries(
                        entry(1, SortValue.Whole.class),
                        entry(2, SortValue.Real.class),
                        entry(3, SortValue.Decimal.class),
                        entry(4, SortValue.Bytes.class),
                        entry(5, SortValue.Absent.class)));
        schema.subtypes(
                SuggestionOption.class,
                Map.of(
                        1,
                        SuggestionOption.Correction.class,
                        2,
                        SuggestionOption.Completion.class,
                        3,
                        SuggestionOption.Phrase.class));
        schema.subtypes(
                NumericFormat.class,
                Map.ofEntries(
                        entry(1, NumericFormat.Plain.class),
                        entry(2, NumericFormat.Decimal.class),
                        entry(3, NumericFormat.Dates.class),
                        entry(4, NumericFormat.Booleans.class)));
        schema.subtypes(
                PartialResult.class,
                Map.ofEntries(
                        entry(1, NamedAggregations.Partials.class),
                        entry(2, ValueFormat.class),
                        entry(3, ValueCountAggregation.Counts.class),
                        entry(40, ScriptedMetricAggregation.Combined.class),
                        entry(4, StatsSummary.Table.class),
                        entry(5, PercentilesAggregation.Summaries.class),
                        entry(6, CardinalityAggregation.DistinctHashes.class),
                        entry(7, TopHitsAggregation.Ranking.class),
                        entry(8, SingleBucketAggregation.Counted.class),
                        entry(9, KeyedBuckets.class),
                        entry(10, TermsAggregation.ShardMetadata.class),
                        entry(11, RangeAggregation.ShardMetadata.class),
                        entry(12, HistogramAggregation.ShardMetadata.class),
                        entry(13, CompositeAggregation.Page.class),
                        entry(20, GeoExtentAggregation.Extents.class),
                        entry(21, WeightedAvgAggregation.WeightedSums.class),
                        entry(22, TopMetricsAggregation.Rows.class),
                        entry(23, MultiTermsAggregation.SourceFormats.class),
                        entry(24, AutoDateHistogramAggregation.TimeSpans.class),
                        entry(25, SignificantTermsAggregation.Background.class)));
    }

    private static void declareConstants(Schema schema) {
        schema.constants(
                Principal.Kind.class,
                Map.of(1, Principal.Kind.SUPERUSER, 2, Principal.Kind.USER, 3, Principal.Kind.API_KEY));
        schema.constants(
                BucketScope.class,
                Map.of(1, BucketScope.SOLE_SHARD, 2, BucketScope.FREQUENT_TERMS, 3, BucketScope.EXHAUSTIVE));
        schema.constants(Role.class, Map.of(1, Role.API, 2, Role.STORE, 3, Role.INDEXER));
        schema.constants(
                SearchContextId.Kind.class,
                Map.of(1, SearchContextId.Kind.SCROLL, 2, SearchContextId.Kind.POINT_IN_TIME));
        schema.constants(
                Consistency.class, Map.of(1, Consistency.BY_INDEX, 2, Consistency.STRONG, 3, Consistency.EVENTUAL));
        schema.constants(
                Tolerance.class,
                Map.of(1, Tolerance.NEVER, 2, Tolerance.ON_TIMEOUT, 3, Tolerance.ON_TIMEOUT_OR_FAILURE));
        schema.constants(
                Expansion.class,
                Map.ofEntries(
                        entry(1, Expansion.ALL),
                        entry(2, Expansion.OPEN),
                        entry(3, Expansion.CLOSED),
                        entry(4, Expansion.HIDDEN),
                        entry(5, Expansion.NONE)));
        schema.constants(
                ValueFormat.Kind.class,
                Map.ofEntries(
                        entry(1, ValueFormat.Kind.TEXT),
                        entry(2, ValueFormat.Kind.ADDRESS),
                        entry(3, ValueFormat.Kind.BINARY),
                        entry(4, ValueFormat.Kind.NUMBER),
                        entry(5, ValueFormat.Kind.FLOAT),
                        entry(6, ValueFormat.Kind.HALF_FLOAT),
                        entry(7, ValueFormat.Kind.VERSION)));
    }
}
