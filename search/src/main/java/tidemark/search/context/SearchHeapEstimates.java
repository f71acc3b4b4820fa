package tidemark.search.context;

import com.fasterxml.jackson.databind.JsonNode;
import tidemark.core.json.Source;
import tidemark.core.memory.MemoryBudget;

/** Estimates for charging a {@link MemoryBudget}. */
public final class SearchHeapEstimates {
    /** Text is held where it was read, in the buffer that grows with the reply, and in the finished reply. */
    private static final int COPIES = 3;

    private static final int BYTES_PER_NODE = 64;
    private static final int PARSED_PER_BYTE = 12;

    private SearchHeapEstimates() {}

    public static long of(Source source) {
        return (long) COPIES * source.size();
    }

    /** What so much JSON takes as a tree of values. */
    public static long ofParsed(int bytes) {
        return (long) PARSED_PER_BYTE * bytes;
    }

    public static long of(JsonNode tree) {
        long bytes = BYTES_PER_NODE;
        if (tree.isTextual()) {
            bytes += (long) COPIES * Character.BYTES * tree.textValue().length();
        }
        for (JsonNode child : tree) {
            bytes += of(child);
        }
        return bytes;
    }
}
