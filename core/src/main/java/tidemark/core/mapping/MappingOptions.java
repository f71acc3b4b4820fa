package tidemark.core.mapping;

/**
 * The index settings that steer the parsing of documents.
 *
 * @param coerce applies to number fields that do not say
 * @param ignoreMalformed applies to fields that could say, but do not
 */
public record MappingOptions(MappingLimits limits, boolean coerce, boolean ignoreMalformed) {
    public static final MappingOptions DEFAULT = new MappingOptions(MappingLimits.DEFAULT, true, false);
}
