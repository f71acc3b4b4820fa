package tidemark.core.cluster;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import java.util.Comparator;
import java.util.List;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.Wildcards;

/**
 * The {@code preference} of a search: which shards it reads, and on which of their copies.
 *
 * @param shards the shard numbers to search, or empty for all
 * @param nodes the nodes to try first: names, name patterns, ids, or {@code _local}
 * @param only whether the search must use one of those nodes
 * @param key a custom preference string, or empty. Searches with the same key go to the same replica set
 */
public record SearchPreference(List<Integer> shards, List<String> nodes, boolean only, String key) {
    private static final String LOCAL = "_local";
    private static final String SHARDS = "_shards:";
    private static final Splitter COMMAS = Splitter.on(',').trimResults();

    /** Prefers the local copy, which needs no network call. */
    public static final SearchPreference DEFAULT = parse("");

    public static SearchPreference parse(String text) {
        if (!text.startsWith(SHARDS)) {
            return parse(List.of(), text);
        }
        List<String> parts = Splitter.on('|').limit(2).splitToList(text.substring(SHARDS.length()));
        return parse(
                COMMAS.splitToStream(parts.getFirst())
                        .map(SearchPreference::shardNumber)
                        .toList(),
                parts.size() == 2 ? parts.getLast() : "");
    }

    public boolean includes(int shard) {
        return shards.isEmpty() || shards.contains(shard);
    }

    public boolean allows(NodeInfo node, NodeInfo self) {
        return !only || names(node, self);
    }

    /** Sorts preferred nodes first. Without a key, the random {@code chance} breaks ties, which spreads the load. */
    public Comparator<NodeInfo> order(NodeInfo self, int chance) {
        int seed = key.isEmpty() ? chance : key.hashCode();
        // This is rendezvous hashing: when a replica set is lost, only its own keys move.
        return Comparator.comparing((NodeInfo node) -> !names(node, self))
                .thenComparingInt(node -> Hashing.murmur3_32_fixed(seed)
                        .hashUnencodedChars(node.replicaSet())
                        .asInt());
    }

    /** Returns whether a copy on the node that coordinates the search comes before all others. */
    public boolean prefersLocal() {
        return nodes.equals(List.of(LOCAL));
    }

    private boolean names(NodeInfo node, NodeInfo self) {
        return (nodes.contains(LOCAL) && node.equals(self))
                || Wildcards.matchesAny(nodes, node.name())
                || nodes.contains(node.run().toString());
    }

    private static SearchPreference parse(List<Integer> shards, String copies) {
        if (copies.isEmpty() || copies.equals(LOCAL) || copies.equals("_only_local")) {
            return new SearchPreference(shards, List.of(LOCAL), copies.startsWith("_only"), "");
        }
        if (copies.startsWith("_prefer_nodes:") || copies.startsWith("_only_nodes:")) {
            List<String> nodes = COMMAS.splitToList(copies.substring(copies.indexOf(':') + 1));
            return new SearchPreference(shards, nodes, copies.startsWith("_only"), "");
        }
        if (copies.startsWith("_")) {
            throw refusal("no Preference for [" + copies + "]");
        }
        return new SearchPreference(shards, List.of(), false, copies);
    }

    private static int shardNumber(String text) {
        Integer number = Ints.tryParse(text);
        if (number == null || number < 0) {
            throw refusal("[" + text + "] is not a shard number");
        }
        return number;
    }

    private static TidemarkException refusal(String reason) {
        return ErrorType.ILLEGAL_ARGUMENT.exception(reason + "; [preference] takes [_shards:0,1], [_local],"
                + " [_only_local], [_prefer_nodes:a,b], [_only_nodes:a,b] or a string that does not start with [_]");
    }
}
