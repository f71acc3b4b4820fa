package tidemark.search.field;

import tidemark.core.mapping.FieldMapping;
import tidemark.core.mapping.FieldType;
import tidemark.core.mapping.Mapping;

/**
 * What fields of all types have in common.
 *
 * @param nestedPath the innermost nested object that holds the field; empty at the root
 */
record FieldTraits(
        String name, String typeName, FieldType type, boolean indexed, boolean docValues, String nestedPath) {

    static FieldTraits of(FieldMapping field, Mapping mapping) {
        String nestedPath = mapping.nestedParent(field.name()).orElse("");
        return new FieldTraits(
                field.name(), field.typeName(), field.type(), field.indexed(), field.docValues(), nestedPath);
    }

    static FieldTraits metadata(String name, FieldType type, boolean indexed, boolean docValues) {
        return new FieldTraits(name, name, type, indexed, docValues, "");
    }
}
