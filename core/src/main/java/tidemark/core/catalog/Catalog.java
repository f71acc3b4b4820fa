package tidemark.core.catalog;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.log.CatalogEntries;

/** Every index, alias, template and cluster setting at one moment. Immutable. */
public final class Catalog {
    public static final Catalog EMPTY = new Catalog(0, ImmutableSortedMap.of(), Templates.NONE, ClusterSettings.NONE);

    private static final String INDEX_KEY = "index/";

    private final long version;
    private final ImmutableSortedMap<String, IndexMetadata> indices;
    private final ImmutableListMultimap<String, IndexMetadata> aliases;
    private final Templates templates;
    private final ClusterSettings settings;

    private Catalog(
            long version, SortedMap<String, IndexMetadata> indices, Templates templates, ClusterSettings settings) {
        this.settings = settings;
        this.version = version;
        this.indices = ImmutableSortedMap.copyOfSorted(indices);
        this.templates = templates;
        ImmutableListMultimap.Builder<String, IndexMetadata> members = ImmutableListMultimap.builder();
        for (IndexMetadata index : indices.values()) {
            index.aliases().keySet().forEach(alias -> members.put(alias, index));
        }
        this.aliases = members.orderKeysBy(Comparator.naturalOrder()).build();
    }

    /** Reads the catalog from the log, parsing only the entries that differ from those of an earlier one. */
    public static Catalog from(CatalogEntries stored, Catalog previous) {
        SortedMap<String, IndexMetadata> indices = new TreeMap<>();
        List<Template> templates = new ArrayList<>();
        stored.entries().forEach((key, bytes) -> {
            if (key.startsWith(INDEX_KEY)) {
                String name = key.substring(INDEX_KEY.length());
                indices.put(
                        name,
                        previous.index(name)
                                .filter(known -> Arrays.equals(known.stored(), bytes))
                                .orElseGet(() -> IndexMetadata.read(bytes)));
            } else if (!ClusterSettings.isEntry(key)) {
                templates.add(previous.templates.read(key, bytes));
            }
        });
        return new Catalog(stored.version(), indices, Templates.of(templates), ClusterSettings.read(stored.entries()));
    }

    /** One entry for each index and template, and those of the settings. That of an unchanged index is the same array as before. */
    public SortedMap<String, byte[]> entries() {
        SortedMap<String, byte[]> entries = templates.entries();
        entries.putAll(settings.entries());
        indices.forEach((name, index) -> entries.put(INDEX_KEY + name, index.stored()));
        return entries;
    }

    /** The version in the log that this catalog was read from. Changes keep it, and are committed against it. */
    public long version() {
        return version;
    }

    /** In the order of their names. */
    public Collection<IndexMetadata> indices() {
        return indices.values();
    }

    /** The index of exactly this name; aliases are not followed. */
    public Optional<IndexMetadata> index(String name) {
        return Optional.ofNullable(indices.get(name));
    }

    /** The index as it is now, unless it has been deleted. A later one of the same name does not count. */
    public Optional<IndexMetadata> latestOf(IndexMetadata earlier) {
        return index(earlier.name()).filter(index -> index.uuid().equals(earlier.uuid()));
    }

    public boolean isAlias(String name) {
        return aliases.containsKey(name);
    }

    ImmutableListMultimap<String, IndexMetadata> aliases() {
        return aliases;
    }

    public Templates templates() {
        return templates;
    }

    /** Adds the index, or replaces the one of its name. */
    public Catalog with(IndexMetadata index) {
        return changed(List.of(index), List.of());
    }

    public Catalog with(Templates next) {
        return new Catalog(version, indices, next, settings);
    }

    public ClusterSettings settings() {
        return settings;
    }

    public Catalog with(ClusterSettings next) {
        return new Catalog(version, indices, templates, next);
    }

    /** Puts and removes indices in one step, and refuses if the aliases then contradict each other or an index. */
    public Catalog changed(Collection<IndexMetadata> put, Collection<IndexMetadata> removed) {
        SortedMap<String, IndexMetadata> next = new TreeMap<>(indices);
        put.forEach(index -> next.put(index.name(), index));
        removed.forEach(index -> next.remove(index.name()));
        Catalog changed = new Catalog(version, next, templates, settings);
        changed.aliases.keySet().forEach(changed::checkAlias);
        return changed;
    }

    private void checkAlias(String name) {
        if (indices.containsKey(name)) {
            throw IndexNames.invalidAlias(name, "an index exists with the same name as the alias");
        }
        List<IndexMetadata> writable = writeIndices(name);
        if (writable.size() > 1) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "alias [" + name + "] has more than one write index " + names(writable));
        }
        List<Boolean> hidden = Lists.transform(
                aliases.get(name), member -> membership(member, name).isHidden());
        if (hidden.contains(true) && hidden.contains(false)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("alias [" + name
                    + "] must have the same is_hidden setting on all indices " + names(aliases.get(name)));
        }
    }

    /** The indices that a list of names, aliases, patterns and exclusions refers to, in the order of their names. */
    public List<ResolvedIndex> resolve(List<String> expressions, IndexOptions options) {
        return Resolution.resolve(this, expressions, options);
    }

    /** Like {@link #resolve}, for requests that act on whole indices. Refuses if a block forbids the access. */
    public List<IndexMetadata> indices(List<String> expressions, IndexOptions options, IndexAccess access) {
        List<IndexMetadata> found =
                resolve(expressions, options).stream().map(ResolvedIndex::index).toList();
        found.forEach(index -> index.require(access));
        return found;
    }

    /** The one index that a name stands for, for a request that cannot heed an alias's filter or routing. */
    public IndexMetadata wholeIndex(String name, IndexAccess access) {
        List<IndexMetadata> found = indices.containsKey(name) ? List.of(indices.get(name)) : aliases.get(name);
        if (found.isEmpty()) {
            throw IndexNames.noSuchIndex(name);
        }
        Alias alias = found.getFirst().aliases().get(name);
        if (found.size() > 1 || (alias != null && (alias.filter() != null || alias.searchRouting() != null))) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "alias [" + name + "] does not stand for the whole of one index; name one of " + names(found));
        }
        found.getFirst().require(access);
        return found.getFirst();
    }

    /** Where a write to this index or alias goes, unless blocked; empty if the index has yet to be created. */
    public Optional<DocumentTarget> writeTarget(String name, @Nullable String routing, boolean requireAlias) {
        IndexMetadata index = indices.get(name);
        if (index != null && !requireAlias) {
            index.require(IndexAccess.WRITE);
            return Optional.of(new DocumentTarget(index, routing));
        }
        if (isAlias(name)) {
            IndexMetadata writeIndex = writeIndex(name);
            writeIndex.require(IndexAccess.WRITE);
            return Optional.of(DocumentTarget.through(name, writeIndex, routing));
        }
        if (requireAlias) {
            throw IndexNames.noSuchIndex(
                    name, " and [require_alias] request flag is [true] and [" + name + "] is not an alias");
        }
        return Optional.empty();
    }

    /** Where a read of one document from this index or alias goes, unless blocked. */
    public DocumentTarget readTarget(String name, @Nullable String routing) {
        IndexMetadata index = indices.get(name);
        if (index != null) {
            index.require(IndexAccess.READ);
            return new DocumentTarget(index, routing);
        }
        List<IndexMetadata> members = aliases.get(name);
        if (members.isEmpty()) {
            throw IndexNames.noSuchIndex(name);
        }
        if (members.size() > 1) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "alias [" + name + "] has more than one index associated with it " + names(members)
                            + ", can't execute a single index op");
        }
        members.getFirst().require(IndexAccess.READ);
        return DocumentTarget.through(name, members.getFirst(), routing);
    }

    /** The index that takes an alias's writes: the one marked so, or the only one unless that is marked not to. */
    public IndexMetadata writeIndex(String alias) {
        List<IndexMetadata> members = aliases.get(alias);
        if (members.size() == 1 && membership(members.getFirst(), alias).writeIndex() == null) {
            return members.getFirst();
        }
        return writeIndices(alias).stream()
                .findFirst()
                .orElseThrow(() -> ErrorType.ILLEGAL_ARGUMENT.exception("no write index is defined for alias [" + alias
                        + "]. The write index may be explicitly disabled using is_write_index=false or the alias points"
                        + " to multiple indices without one being designated as a write index"));
    }

    private List<IndexMetadata> writeIndices(String alias) {
        return aliases.get(alias).stream()
                .filter(member -> Boolean.TRUE.equals(membership(member, alias).writeIndex()))
                .toList();
    }

    private static Alias membership(IndexMetadata member, String alias) {
        return Objects.requireNonNull(member.aliases().get(alias));
    }

    private static List<String> names(List<IndexMetadata> indices) {
        return Lists.transform(indices, IndexMetadata::name);
    }
}
