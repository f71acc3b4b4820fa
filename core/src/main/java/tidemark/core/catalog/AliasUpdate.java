package tidemark.core.catalog;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.Wildcards;

/**
 * Applies alias actions to the catalog atomically. Only the final state is validated, so that one request can swap an
 * alias.
 */
public final class AliasUpdate {
    private static final IndexOptions CONCRETE_INDICES =
            IndexOptions.DEFAULT.requiringIndices().withoutAliases();

    private final Catalog catalog;
    private final Map<IndexMetadata, Map<String, Alias>> edited = new LinkedHashMap<>();
    private final List<IndexMetadata> deleted = new ArrayList<>();
    private final List<String> missing = new ArrayList<>();
    private boolean hadEffect;

    private AliasUpdate(Catalog catalog) {
        this.catalog = catalog;
    }

    public static Catalog apply(Catalog catalog, List<AliasAction> actions) {
        AliasUpdate update = new AliasUpdate(catalog);
        actions.forEach(update::apply);
        // Removing a missing alias is an error only if the request has no other effect.
        if (!update.hadEffect) {
            throw notFound(update.missing);
        }
        List<IndexMetadata> changed = update.edited.entrySet().stream()
                .map(entry -> entry.getKey().withAliases(entry.getValue()))
                .toList();
        return catalog.changed(changed, update.deleted);
    }

    private void apply(AliasAction action) {
        IndexAccess access =
                action instanceof AliasAction.RemoveIndex ? IndexAccess.DELETE_INDEX : IndexAccess.WRITE_METADATA;
        List<IndexMetadata> indices = catalog.indices(action.indices(), CONCRETE_INDICES, access);
        hadEffect |= switch (action) {
            case AliasAction.Add add -> add(add, indices);
            case AliasAction.Remove remove -> remove(remove, indices);
            case AliasAction.RemoveIndex unused -> deleted.addAll(indices);
        };
    }

    private boolean add(AliasAction.Add add, List<IndexMetadata> indices) {
        for (IndexMetadata index : indices) {
            add.names().forEach(name -> aliasesOf(index).put(name, add.alias()));
        }
        return true;
    }

    private boolean remove(AliasAction.Remove remove, List<IndexMetadata> indices) {
        List<String> unmatched = new ArrayList<>();
        for (String name : remove.names()) {
            boolean matched = false;
            for (IndexMetadata index : indices) {
                matched |= aliasesOf(index)
                        .keySet()
                        .removeIf(alias -> name.equals("_all") || Wildcards.matches(name, alias));
            }
            if (!matched) {
                unmatched.add(name);
            }
        }
        if (remove.mustExist() && !unmatched.isEmpty()) {
            throw notFound(unmatched);
        }
        missing.addAll(unmatched);
        return unmatched.size() < remove.names().size();
    }

    private Map<String, Alias> aliasesOf(IndexMetadata index) {
        return edited.computeIfAbsent(index, first -> new TreeMap<>(first.aliases()));
    }

    private static TidemarkException notFound(List<String> names) {
        return ErrorType.ALIASES_NOT_FOUND
                .failure("aliases " + names + " missing")
                .with("resource.type", "aliases")
                .with("resource.id", String.join(",", names))
                .exception();
    }
}
