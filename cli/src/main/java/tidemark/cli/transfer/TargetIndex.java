package tidemark.cli.transfer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import java.util.Map;
import tidemark.cli.client.ClientException;
import tidemark.cli.client.NodeClient;
import tidemark.cli.client.NodeRequest;
import tidemark.cli.client.NodeResponse;
import tidemark.cli.transfer.read.MappedFields;
import tidemark.cli.transfer.types.InferredMapping;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;

/** The index, or the alias, that an import writes to. */
record TargetIndex(NodeClient node, String name) {
    MappedFields fields() {
        NodeResponse found = node.send(NodeRequest.of("GET", path("/_mapping")));
        return found.isError(ErrorType.INDEX_NOT_FOUND)
                ? MappedFields.NONE
                : MappedFields.of(found.json().findValues("mappings"));
    }

    /** Creates the index, and returns false if it existed already. */
    boolean create() {
        if (node.send(NodeRequest.of("HEAD", path(""))).status() == 200) {
            return false;
        }
        NodeResponse created = node.send(NodeRequest.of("PUT", path("")));
        if (!created.isError(ErrorType.RESOURCE_ALREADY_EXISTS)) {
            created.require();
        }
        return true;
    }

    void add(Map<String, InferredMapping> fields) {
        if (!fields.isEmpty()) {
            ObjectNode properties = Json.object();
            fields.forEach((field, type) -> properties.set(field, type.mapping()));
            node.send(NodeRequest.of(
                            "PUT",
                            path("/_mapping?write_index_only=true"),
                            Json.object().set("properties", properties)))
                    .require();
        }
    }

    long refreshAndCount() {
        node.send(NodeRequest.of("POST", path("/_refresh"))).require();
        return node.send(NodeRequest.of("GET", path("/_count")))
                .json()
                .path("count")
                .asLong();
    }

    private String path(String api) {
        if (name.isEmpty() || name.startsWith("_") || CharMatcher.anyOf("*,").matchesAnyOf(name)) {
            throw new ClientException("--index takes the name of one index or alias");
        }
        return NodeRequest.pathOf(name) + api;
    }
}
