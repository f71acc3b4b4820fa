package tidemark.cluster.byquery;

import java.util.List;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.error.ErrorType;
import tidemark.core.json.SourceFilter;
import tidemark.core.json.Wildcards;
import tidemark.core.mapping.SourceOptions;

/**
 * Rejects a reindex whose destination would expose source fields that the original's mapping hides. Dropping those
 * fields silently would lose data. Only the patterns are compared, so a doubtful case is rejected too.
 */
final class HiddenFieldsCheck {
    private HiddenFieldsCheck() {}

    /** Throws unless each hidden field is also hidden by the destination, or is excluded or named by the request. */
    static void check(IndexMetadata original, SourceFilter requested, SourceOptions destination) {
        SourceOptions source = original.mapping().source();
        boolean excludesHold = source.excludes().stream()
                .allMatch(pattern -> SourceFilter.covers(destination.excludes(), pattern)
                        || SourceFilter.covers(requested.excludes(), pattern)
                        || namesFields(requested, List.of(pattern)));
        boolean includesHold = source.includes().isEmpty()
                || isWithin(destination.includes(), source.includes())
                || isWithin(requested.includes(), source.includes())
                || namesFields(requested, source.includes());
        if (destination.enabled() && !(excludesHold && includesHold)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("the mapping of [" + original.name()
                    + "] hides fields of _source that the copy would show: create the destination with the same"
                    + " [_source] options, or name in [source._source] the fields to copy or to leave out");
        }
    }

    private static boolean isWithin(List<String> includes, List<String> wider) {
        return !includes.isEmpty() && includes.stream().allMatch(pattern -> SourceFilter.covers(wider, pattern));
    }

    /**
     * Returns whether the request lists its fields by name, and none is an object of which the patterns may hide a
     * part.
     */
    private static boolean namesFields(SourceFilter requested, List<String> patterns) {
        return !requested.includes().isEmpty()
                && requested.includes().stream()
                        .noneMatch(name -> Wildcards.isPattern(name)
                                || (!SourceFilter.covers(patterns, name)
                                        && patterns.stream()
                                                .anyMatch(pattern -> Wildcards.overlap(pattern, name + ".*"))));
    }
}
