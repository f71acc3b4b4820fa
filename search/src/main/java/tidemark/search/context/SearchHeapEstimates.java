package tidemark.search.context;

import com.fasterxml.jackson.databind.JsonNode;
import tidemark.core.json.Source;
import tidemark.core.memory.MemoryBudget;

/** Estimates the heap that parts of a search response take, for charging a {@link MemoryBudget}. */
public final class SearchHeapEstimates {
    /** Text is held three times: where it was read, in the growing response buffer, and in the finished response. */
    private static final int COPIES = 3;

    private static final int BYTES_PER_NODE = 64;
    private static final int PARSED_PER_BYTE = 12;

    private SearchHeapEstimates() {}

    public static long of(Source source) {
        return (long) COPIES * source.size();
    }

    /** Estimates the heap that this many bytes of JSON take once parsed into a tree. */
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
