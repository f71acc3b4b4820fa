package tidemark.core.mapping;

import com.fasterxml.jackson.databind.node.ObjectNode;
import tidemark.core.json.Json;

/** A field alias: another name that searches can use for the field at {@code path}. */
public record AliasMapping(String name, String path) implements Property {
    static final String TYPE = "alias";

    @Override
    public String typeName() {
        return TYPE;
    }

    @Override
    public ObjectNode toJson() {
        return Json.object().put("type", TYPE).put("path", path);
    }
}
