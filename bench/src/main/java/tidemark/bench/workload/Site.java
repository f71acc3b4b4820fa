package tidemark.bench.workload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tidemark.bench.client.Json;
import tidemark.bench.client.Server;
import tidemark.bench.data.Corpus;

/** One server, as a workload finds it. It has one index at a time, and deletes no other. For one thread. */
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

    /** An index of one shard, for the corpus. */
    Index newIndex() {
        return newIndex(1, corpus.mappings());
    }

    /** It replaces the earlier one, whose merges would otherwise weigh on this round. */
    Index newIndex(int shards, ObjectNode mappings) {
        deleteIndex();
        Index index = new Index(server, "tidemark-bench-" + UUID.randomUUID(), corpus);
        ObjectNode body = Json.object().set("mappings", mappings);
        body.putObject("settings").put("number_of_shards", shards).put("number_of_replicas", 0);
        server.call("PUT", index.path(""), body.toString()).expect(200);
        current = index;
        return index;
    }

    /** An index that holds the corpus, all of it searchable. */
    Index newLoadedIndex() {
        Index index = newIndex();
        index.load(0, corpus.size());
        index.expectSearchable(corpus.size());
        return index;
    }

    /** So many clients, for the length of a round. */
    Load clients(int count) {
        return Load.lasting(server, count, sizes.round());
    }
}
