package tidemark.bench.workload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tidemark.bench.client.Json;
import tidemark.bench.client.Server;
import tidemark.bench.data.Corpus;

/**
 * One server under test, with the corpus and the sizes of the run. It keeps one index at a time, and deletes only
 * indices that it created. One thread uses it.
 */
public final class Site {
    private final Server server;
    private final Corpus corpus;
    private final Sizes sizes;
    private final Consumer<String> progress;
    private @Nullable Index current;

    public Site(Server server, Corpus corpus, Sizes sizes, Consumer<String> progress) {
        this.server = server;
        this.corpus = corpus;
        this.sizes = sizes;
        this.progress = progress;
    }

    public void deleteIndex() {
        Index index = current;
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

    Server server() {
        return server;
    }

    Corpus corpus() {
        return corpus;
    }

    Sizes sizes() {
        return sizes;
    }

    /** Creates an index of one shard for the corpus. */
    Index newIndex() {
        return newIndex(1, corpus.mappings());
    }

    /** Creates an index, and deletes the previous one, whose merges would otherwise slow this round. */
    Index newIndex(int shards, ObjectNode mappings) {
        deleteIndex();
        Index index = new Index(server, "tidemark-bench-" + UUID.randomUUID(), corpus);
        ObjectNode body = Json.object().set("mappings", mappings);
        body.putObject("settings").put("number_of_shards", shards).put("number_of_replicas", 0);
        server.call("PUT", index.path(""), body.toString()).expect(200);
        current = index;
        return index;
    }

    /** Creates an index that holds the whole corpus, all of it searchable. */
    Index newLoadedIndex() {
        Index index = newIndex();
        index.load(0, corpus.size());
        index.expectSearchable(corpus.size());
        return index;
    }

    /** Returns a load of this many clients that lasts for one round. */
    Load clients(int count) {
        return Load.lasting(server, count, sizes.round());
    }
}
