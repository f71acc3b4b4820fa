package tidemark.api.rest.byquery;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import java.util.Objects;
import tidemark.api.http.Params;
import tidemark.api.rest.documents.WriteOptionsParser;
import tidemark.cluster.byquery.JobOptions;
import tidemark.cluster.write.WriteOptions;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.JsonCursor;

/** Parses the options that update by query, delete by query and reindex share, from the URL and from the body. */
final class JobOptionsParser {
    static final ImmutableList<String> PARAMS = ImmutableList.<String>builder()
            .addAll(WriteOptionsParser.NAMES)
            .add("conflicts", "max_docs", "requests_per_second", "scroll", "slices", "wait_for_completion")
            .build();

    private JobOptionsParser() {}

    static JobOptions parse(Params params, JsonCursor body) {
        if (!params.bool("wait_for_completion", true)) {
            throw refusal("[wait_for_completion=false] is not supported: there is no task API to ask for the result");
        }
        params.string("slices").ifPresent(JobOptionsParser::checkSlices);
        WriteOptions acknowledgement = WriteOptionsParser.parse(params);
        return new JobOptions(
                maxDocuments(params, body),
                conflicts(params.string("conflicts", body.string("conflicts", "abort"))),
                writesPerSecond(params.string("requests_per_second", "-1")),
                acknowledgement);
    }

    /** Validates {@code slices}, which has no effect: every batch already goes to all its shards in parallel. */
    private static void checkSlices(String slices) {
        if (!slices.equals("auto") && Objects.requireNonNullElse(Ints.tryParse(slices), 0) < 1) {
            throw refusal("[slices] must be a positive integer or the string \"auto\", but was [" + slices + "]");
        }
    }

    private static long maxDocuments(Params params, JsonCursor body) {
        long inBody = body.longValue("max_docs", Long.MAX_VALUE);
        long limit = params.longValue("max_docs", inBody);
        if (limit < 1) {
            throw refusal(
                    "[max_docs] parameter cannot be " + (limit < 0 ? "negative" : "zero") + ", found [" + limit + "]");
        }
        if (body.has("max_docs") && limit != inBody) {
            throw refusal("[max_docs] set to two different values [" + inBody + "] and [" + limit + "]");
        }
        return limit;
    }

    private static JobOptions.Conflicts conflicts(String conflicts) {
        return switch (conflicts) {
            case "proceed" -> JobOptions.Conflicts.PROCEED;
            case "abort" -> JobOptions.Conflicts.ABORT;
            case "recheck" -> JobOptions.Conflicts.RECHECK;
            default -> throw refusal("conflicts may only be \"proceed\" or \"abort\" but was [" + conflicts + "]");
        };
    }

    private static double writesPerSecond(String text) {
        double rate = Objects.requireNonNullElse(Doubles.tryParse(text), 0.0);
        if (rate == -1) {
            return Double.POSITIVE_INFINITY;
        }
        if (rate > 0) {
            return rate;
        }
        throw refusal("[requests_per_second] must be a float greater than 0. Use -1 to disable throttling.");
    }

    private static TidemarkException refusal(String reason) {
        return ErrorType.ILLEGAL_ARGUMENT.exception(reason);
    }
}
