package tidemark.bench.workload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tidemark.bench.client.TargetServer;
import tidemark.bench.data.Corpus;

/**
 * One server under test, with the corpus and the sizes of the run. It keeps one index at a time, and deletes only
 * indices that it created. One thread uses it.
 */
public final class WorkloadContext {
    private final TargetServer server;
    private final Corpus corpus;
    private final WorkloadSizes sizes;
    private final Consumer<String> progress;
    private @Nullable IndexClient current;

    public WorkloadContext(TargetServer server, Corpus corpus, WorkloadSizes sizes, Consumer<String> progress) {
        this.server = server;
        this.corpus = corpus;
        this.sizes = sizes;
        this.progress = progress;
    }

    public void deleteIndex() {
        IndexClient index = current;
        current = null;
        if (index != null) {
            server.call("DELETE", index.path(""), "").expect(200);
        }
    }

    public void keepIndex() {
        if (current != null) {
            tell("kept the index " + current.name());
        }
        current = null;
    }

    public void tell(String news) {
        progress.accept("  " + server + ": " + news);
    }

    TargetServer server() {
        return server;
    }

    Corpus corpus() {
        return corpus;
    }

    WorkloadSizes sizes() {
        return sizes;
    }

    /** Creates an index of one shard for the corpus. */
    IndexClient newIndex() {
        return newIndex(1, corpus.mappings());
    }

    /** Creates an index, and deletes the previous one, whose merges would otherwise slow this round. */
    IndexClient newIndex(int shards, ObjectNode mappings) {
        deleteIndex();
        IndexClient index = new IndexClient(server, "tidemark-bench-" + UUID.randomUUID(), corpus);
        index.createIndex(shards, 0, mappings);
        current = index;
        return index;
    }

    /** Creates an index that holds the whole corpus, all of it searchable. */
    IndexClient newLoadedIndex() {
        IndexClient index = newIndex();
        index.load(0, corpus.size());
        index.expectSearchable(corpus.size());
        return index;
    }

    /** Returns a load of this many clients that lasts for one round. */
    LoadGenerator clients(int count) {
        return LoadGenerator.lasting(server, count, sizes.round());
    }
}
