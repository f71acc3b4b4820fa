package tidemark.bench.wide;

import java.util.Locale;
import tidemark.bench.data.Corpus;

/** The documents of one shape, at one size, in an index whose name is the same on every server. */
record Dataset(ShapeFile file, String index, int documents, int shards) {
    /** Returns the dataset that is searched. Its name does not depend on the run, so that a later run finds it. */
    static Dataset of(ShapeFile file, int size, int shards) {
        return new Dataset(
                file,
                "tidemark-bench-" + file.shape().name() + "-" + size + "-" + shards,
                Math.max(1, size / file.shape().weight()),
                shards);
    }

    /** Returns a smaller dataset for the operations that write, so that this one stays as it was loaded. */
    Dataset forWrites() {
        return new Dataset(file, index + "-writes", Math.max(1, documents / 5), shards);
    }

    /** Returns the name of an index that an operation may create, and must then delete. */
    String target() {
        return index + "-target";
    }

    /** Returns the number of documents in a bulk request. */
    int batch() {
        return Math.min(documents, 1_000 / file.shape().weight());
    }

    Corpus generate() {
        return file.shape().corpus(documents, file.mappings());
    }

    String title(String operation) {
        return String.format(Locale.ROOT, "%s (%,d in %d)", operation, documents, shards);
    }
}
