package tidemark.core.mapping;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** An entry of a mapping's {@code properties}: an object, a field or a field alias. */
public sealed interface Property permits ObjectMapping, FieldMapping, AliasMapping {

    /** Returns the whole dotted path from the root. */
    String name();

    /** Returns the {@code type} as a mapping spells it. */
    String typeName();

    /** Returns the definition, as {@code GET _mapping} shows it. */
    ObjectNode toJson();
}
