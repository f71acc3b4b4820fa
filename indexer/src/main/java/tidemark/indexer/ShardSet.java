package tidemark.indexer;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.index.IndexWriterConfig.OpenMode;
import org.apache.lucene.util.IOUtils;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.log.Definition;
import tidemark.search.field.IndexSchema;
import tidemark.search.field.IndexSchemas;

/**
 * The Lucene shards of one partition, each in {@code INDEX_UUID/SHARD_NUMBER} under its folder. A shard is created by
 * its first change. Any thread may find one; all else needs the lock of the partition.
 */
final class ShardSet implements Closeable {
    private record Index(IndexSchema schema, Map<Integer, LuceneShard> shards) {}

    private final Path folder;
    private final IndexSchemas schemas;
    private final Map<UUID, Index> indices = new ConcurrentHashMap<>();

    ShardSet(Path folder, IndexSchemas schemas) {
        this.folder = folder;
        this.schemas = schemas;
    }

    /** Fails if a shard that the checkpoint names is missing or damaged. */
    void open(List<Checkpoint.Index> checkpointed) throws IOException {
        for (Checkpoint.Index stored : checkpointed) {
            Index index = install(stored.definition());
            for (int number : stored.shards()) {
                open(index, number, OpenMode.APPEND);
            }
        }
    }

    List<Checkpoint.Index> describe() {
        return indices.values().stream()
                .map(index -> new Checkpoint.Index(
                        index.schema().metadata().toDefinition(),
                        List.copyOf(index.shards().keySet())))
                .toList();
    }

    void define(Definition definition) {
        Index index = install(definition);
        index.shards().values().forEach(shard -> shard.use(index.schema()));
    }

    Optional<LuceneShard> find(UUID index, int number) {
        return Optional.ofNullable(indices.get(index))
                .map(known -> known.shards().get(number));
    }

    /** Empty if the index has been deleted. */
    Optional<LuceneShard> findOrCreate(UUID uuid, int number) throws IOException {
        Index index = indices.get(uuid);
        if (index == null) {
            return Optional.empty();
        }
        LuceneShard shard = index.shards().get(number);
        return Optional.of(shard != null ? shard : open(index, number, OpenMode.CREATE));
    }

    List<LuceneShard> all() {
        return indices.values().stream()
                .flatMap(index -> index.shards().values().stream())
                .toList();
    }

    void delete(UUID uuid) throws IOException {
        Index index = indices.remove(uuid);
        if (index != null) {
            IOUtils.close(index.shards().values());
        }
        schemas.forget(uuid);
        Path files = folder.resolve(uuid.toString());
        if (Files.exists(files)) {
            IOUtils.rm(files);
        }
    }

    @Override
    public void close() throws IOException {
        List<LuceneShard> open = all();
        indices.clear();
        IOUtils.close(open);
    }

    private Index install(Definition definition) {
        IndexSchema schema = schemas.of(IndexMetadata.fromDefinition(definition));
        return indices.merge(
                definition.index(),
                new Index(schema, new ConcurrentHashMap<>()),
                (known, fresh) -> new Index(schema, known.shards()));
    }

    private LuceneShard open(Index index, int number, OpenMode mode) throws IOException {
        Path files = folder.resolve(index.schema().metadata().uuid().toString()).resolve(Integer.toString(number));
        // A shard that no checkpoint names may have left files before a crash. All its changes are still to come.
        if (mode == OpenMode.CREATE && Files.exists(files)) {
            IOUtils.rm(files);
        }
        LuceneShard shard = new LuceneShard(files, index.schema(), mode);
        index.shards().put(number, shard);
        return shard;
    }
}
