package tidemark.indexer;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.lucene.util.IOUtils;
import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;
import tidemark.core.log.IndexDefinition;

/**
 * The point in a partition's changelog that the Lucene commits of all its shards cover. Indexing resumes here after a
 * restart.
 *
 * @param nextOffset the first record of the changelog that is not covered
 * @param position the last command that is covered
 */
record Checkpoint(long nextOffset, long position, List<Index> indices) {
    static final Checkpoint NONE = new Checkpoint(0, -1, List.of());

    private static final String FILE = "checkpoint";

    /** The definition of an index at the checkpoint, and the shards of it that had a Lucene commit. */
    record Index(IndexDefinition definition, List<Integer> shards) {}

    static Checkpoint read(Path folder) throws IOException {
        Path file = folder.resolve(FILE);
        if (Files.notExists(file)) {
            return NONE;
        }
        Decoder in = Decoder.value(Files.readAllBytes(file));
        List<Index> indices =
                in.list(() -> new Index(new IndexDefinition(in.uuid(), in.int64(), in.bytes()), in.list(in::int32)));
        return new Checkpoint(in.int64(), in.int64(), indices);
    }

    void write(Path folder) throws IOException {
        Encoder out = Encoder.value();
        out.list(indices, index -> {
            IndexDefinition definition = index.definition();
            out.uuid(definition.index()).int64(definition.version()).bytes(definition.json());
            out.list(index.shards(), out::int32);
        });
        out.int64(nextOffset).int64(position);
        Path draft = Files.write(folder.resolve(FILE + ".new"), out.toBytes());
        IOUtils.fsync(draft, false);
        Files.move(draft, folder.resolve(FILE), ATOMIC_MOVE);
        IOUtils.fsync(folder, true);
    }

    boolean names(UUID index) {
        return indices.stream().anyMatch(known -> known.definition().index().equals(index));
    }

    Checkpoint without(UUID index) {
        List<Index> kept = indices.stream()
                .filter(known -> !known.definition().index().equals(index))
                .toList();
        return new Checkpoint(nextOffset, position, kept);
    }
}
