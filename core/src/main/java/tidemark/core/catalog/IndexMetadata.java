package tidemark.core.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSortedMap;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.log.Definition;
import tidemark.core.mapping.Mapping;
import tidemark.core.shard.ShardId;

/** One version of one index. Immutable. A change that alters nothing gives the same object back. */
public final class IndexMetadata {
    private static final int FORMAT = 1;

    private final Identity identity;
    private final long version;
    private final IndexSettings settings;
    private final Mapping mapping;
    private final ImmutableSortedMap<String, Alias> aliases;
    private final Supplier<byte[]> stored = Suppliers.memoize(this::write);

    /** What every version of an index shares. */
    private record Identity(String name, UUID uuid, Placement placement, List<ShardId> shards) {
        Identity(String name, UUID uuid, Placement placement) {
            this(name, uuid, placement, placement.shardsOf(uuid));
        }
    }

    private IndexMetadata(
            Identity identity,
            long version,
            IndexSettings settings,
            Mapping mapping,
            ImmutableSortedMap<String, Alias> aliases) {
        this.identity = identity;
        this.version = version;
        this.settings = settings;
        this.mapping = mapping;
        this.aliases = aliases;
    }

    /** The first version of an index, without aliases. Its shards lie on consecutive partitions from the first. */
    public static IndexMetadata create(
            String name, UUID uuid, IndexSettings settings, Mapping mapping, int firstPartition, int partitionCount) {
        mapping.checkLimits(settings.mappingOptions().limits());
        Identity identity = new Identity(name, uuid, Placement.of(settings, firstPartition, partitionCount));
        return new IndexMetadata(identity, 1, settings, mapping, ImmutableSortedMap.of());
    }

    public static IndexMetadata fromDefinition(Definition definition) {
        return read(definition.json());
    }

    public static List<ShardId> shardsOf(Collection<IndexMetadata> indices) {
        return indices.stream().flatMap(index -> index.shards().stream()).toList();
    }

    public Definition toDefinition() {
        return new Definition(uuid(), version, stored());
    }

    public String name() {
        return identity.name();
    }

    /** Tells this index from an earlier or later one of the same name. */
    public UUID uuid() {
        return identity.uuid();
    }

    /** Starts at 1 and rises with every change. */
    public long version() {
        return version;
    }

    public IndexSettings settings() {
        return settings;
    }

    public Mapping mapping() {
        return mapping;
    }

    public ImmutableSortedMap<String, Alias> aliases() {
        return aliases;
    }

    public List<ShardId> shards() {
        return identity.shards();
    }

    /** The partitions that hold its shards. */
    public List<Integer> partitions() {
        return shards().stream().map(ShardId::partition).distinct().toList();
    }

    public ShardId shardFor(String id, @Nullable String routing) {
        return shardFor(routing == null ? id : routing);
    }

    ShardId shardFor(String routing) {
        return shards().get(identity.placement().shardOf(routing));
    }

    /** Refuses with {@code cluster_block_exception} if one of the {@code index.blocks} settings forbids the access. */
    public void require(Access access) {
        for (Block block : settings.blocks()) {
            if (block.forbids(access)) {
                throw block.refusal(name());
            }
        }
    }

    public IndexMetadata withMapping(Mapping next) {
        if (next.equals(mapping)) {
            return this;
        }
        next.checkLimits(settings.mappingOptions().limits());
        return new IndexMetadata(identity, version + 1, settings, next, aliases);
    }

    public IndexMetadata withSettings(FlatSettings changes) {
        IndexSettings next = settings.updatedWith(changes);
        return next.equals(settings) ? this : new IndexMetadata(identity, version + 1, next, mapping, aliases);
    }

    public IndexMetadata withAliases(Map<String, Alias> next) {
        if (next.equals(aliases)) {
            return this;
        }
        next.keySet().forEach(Names::checkAlias);
        return new IndexMetadata(identity, version + 1, settings, mapping, ImmutableSortedMap.copyOf(next));
    }

    /** Always the same array, which nobody changes. */
    byte[] stored() {
        return stored.get();
    }

    private byte[] write() {
        Placement placement = identity.placement();
        ObjectNode json = Json.object()
                .put("format", FORMAT)
                .put("name", name())
                .put("uuid", uuid().toString())
                .put("version", version)
                .put("first_partition", placement.firstPartition())
                .put("partition_count", placement.partitionCount());
        json.set("settings", settings.explicit().toJson(true));
        json.set("mappings", mapping.toStored());
        json.set("aliases", Alias.toJson(aliases));
        return Json.bytes(json);
    }

    static IndexMetadata read(byte[] stored) {
        JsonCursor json = JsonCursor.of(Json.parse(stored), "stored index", ErrorType.ILLEGAL_STATE);
        int format = json.required("format").integer();
        if (format != FORMAT) {
            throw new IllegalStateException(
                    "an index is stored in format " + format + ", which this build cannot read");
        }
        IndexSettings settings = IndexSettings.parse(json.required("settings").node());
        Placement placement = Placement.of(
                settings,
                json.required("first_partition").integer(),
                json.required("partition_count").integer());
        return new IndexMetadata(
                new Identity(
                        json.required("name").string(),
                        UUID.fromString(json.required("uuid").string()),
                        placement),
                json.required("version").longValue(),
                settings,
                Mapping.fromStored(json.required("mappings").node()),
                Alias.parseAll(json.required("aliases")));
    }

    @Override
    public String toString() {
        return name() + "/" + uuid();
    }
}
