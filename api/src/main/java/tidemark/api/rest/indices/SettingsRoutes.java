package tidemark.api.rest.indices;

import static tidemark.api.http.HttpMethod.GET;
import static tidemark.api.http.HttpMethod.PUT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.catalog.IndexDefinitionCheck;
import tidemark.cluster.remap.RemapService;
import tidemark.core.access.IndexPrivilege;
import tidemark.core.catalog.FlatSettings;
import tidemark.core.catalog.IndexAccess;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexOptions;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;

/** Reads and changes the settings of indices. */
public final class SettingsRoutes {
    private final CatalogService catalogs;
    private final RemapService remaps;

    public SettingsRoutes(RemapService remaps) {
        this.catalogs = remaps.catalogs();
        this.remaps = remaps;
    }

    public List<Route> routes() {
        return List.of(
                AdminParams.indicesRoute(GET)
                        .at("/_settings", "/_settings/{name}", "/{index}/_settings", "/{index}/_settings/{name}")
                        .params(SettingsView.PARAMS)
                        .checksEachIndex(IndexPrivilege.VIEW_INDEX_METADATA)
                        .to(this::get),
                AdminParams.indicesRoute(PUT)
                        .at("/_settings", "/{index}/_settings")
                        .params("flat_settings", "preserve_existing", "reopen")
                        .requiredBody()
                        .needs(IndexPrivilege.MANAGE)
                        .to(this::put));
    }

    private Reply get(Request request) {
        List<String> names = request.pathList("name");
        SettingsView view =
                SettingsView.of(request.params(), names.isEmpty() || names.contains("_all") ? List.of("*") : names);
        ObjectNode reply = Json.object();
        for (IndexMetadata index :
                AdminParams.indices(request, catalogs.current(), IndexOptions.WITH_CLOSED, IndexAccess.READ_METADATA)) {
            reply.set(index.name(), view.render(index.settings()));
        }
        return Reply.ok(reply.removeIf(JsonNode::isEmpty));
    }

    private Reply put(Request request) {
        JsonCursor body = request.json("settings", ErrorType.ILLEGAL_ARGUMENT);
        FlatSettings changes = FlatSettings.parse(
                (body.has("settings") ? body.allowing("settings").required("settings") : body).node());
        if (changes.isEmpty()) {
            throw ErrorType.invalid("no settings to update");
        }
        boolean preserve = request.params().bool("preserve_existing", false);
        // A block must not stand in the way of the request that lifts it.
        boolean changesBlocks = changes.values().keySet().stream().anyMatch(name -> name.startsWith("index.blocks."));
        IndexAccess access = changesBlocks ? IndexAccess.CHANGE_BLOCKS : IndexAccess.WRITE_METADATA;
        boolean reopen = request.params().bool("reopen", false);
        List<IndexMetadata> remapping = new ArrayList<>();
        catalogs.update(catalog -> {
            remapping.clear();
            List<IndexMetadata> changed = new ArrayList<>();
            for (IndexMetadata index : AdminParams.indices(request, catalog, IndexOptions.WITH_CLOSED, access)) {
                FlatSettings wanted = preserve ? notYetSet(changes, index) : changes;
                IndexMetadata next = reopen || index.settings().closed()
                        ? index.withStaticSettings(wanted)
                        : index.withSettings(wanted);
                changed.add(IndexDefinitionCheck.searchable(next));
                if (next.remapTarget().isPresent() && index.remapTarget().isEmpty()) {
                    remaps.cluster().view().requireDiskSpace();
                    remapping.add(next);
                }
            }
            return catalog.changed(changed, List.of());
        });
        for (IndexMetadata index : remapping) {
            remaps.awaitEnd(index).ifPresent(failure -> {
                throw RebuildErrors.shownTo(request.caller(), index.name(), failure)
                        .exception();
            });
        }
        return Reply.acknowledged();
    }

    private static FlatSettings notYetSet(FlatSettings changes, IndexMetadata index) {
        return changes.filter(name -> !index.settings().explicit().values().containsKey(name));
    }
}
