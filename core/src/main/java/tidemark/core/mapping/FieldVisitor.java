package tidemark.core.mapping;

/** Receives a document's values in the order written, with multi-fields, copies and null values applied. */
public interface FieldVisitor {

    /** One value, of the class that the field's {@link FieldType} names. */
    void value(FieldMapping field, Object value);

    /** A value of this field is malformed or too long, and so not searchable. */
    default void ignored(String field) {}

    /** What follows, up to the matching {@link #leaveNested}, stands in one object of this nested field. */
    default void enterNested(String path) {}

    default void leaveNested() {}
}
