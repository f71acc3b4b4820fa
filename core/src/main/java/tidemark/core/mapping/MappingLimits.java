package tidemark.core.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import tidemark.core.error.ErrorType;

/**
 * The {@code index.mapping.*.limit} settings.
 *
 * @param totalFields counts objects, fields, multi-fields and aliases
 * @param depth is 1 for a mapping without objects
 * @param nestedFields counts the nested fields of the mapping
 * @param nestedObjects counts the nested objects of one document
 */
public record MappingLimits(long totalFields, long depth, long nestedFields, long nestedObjects, long fieldNameLength) {
    public static final MappingLimits DEFAULT = new MappingLimits(1000, 20, 50, 10_000, Long.MAX_VALUE);

    /**
     * The depth that no setting can exceed. Each level of a mapping takes two levels of JSON, whose depth is limited.
     */
    static final int MAX_DEPTH = 200;

    private static final int MAX_DEFINITIONS = 50_000;

    /**
     * Rejects a huge mapping before memory is spent on building it. The index's own limits are not known at this point.
     */
    static void checkRequest(JsonNode mapping) {
        if (definitionsIn(mapping) > MAX_DEFINITIONS) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "Limit of total fields has been exceeded: one request may define at most " + MAX_DEFINITIONS);
        }
    }

    private static long definitionsIn(JsonNode json) {
        return json.propertyStream()
                .filter(member -> member.getValue().isObject())
                .mapToLong(member -> FieldNames.segments(member.getKey()) + definitionsIn(member.getValue()))
                .sum();
    }

    void checkTotalFields(int count) {
        if (count > totalFields) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("Limit of total fields [" + totalFields + "] has been exceeded");
        }
    }

    void checkNestedFields(int count) {
        if (count > nestedFields) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "Limit of nested fields [" + nestedFields + "] has been exceeded");
        }
    }

    void check(Property property) {
        String name = FieldNames.last(property.name());
        if (name.length() > fieldNameLength) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "Field name [" + name + "] is longer than the limit of [" + fieldNameLength + "] characters");
        }
        if (property instanceof ObjectMapping) {
            checkDepth(property.name(), Math.min(depth, MAX_DEPTH));
        }
    }

    static void checkDepth(String objectPath, long limit) {
        if (FieldNames.segments(objectPath) + 1 > limit) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("Limit of mapping depth [" + limit
                    + "] has been exceeded due to object field [" + objectPath + "]");
        }
    }
}
