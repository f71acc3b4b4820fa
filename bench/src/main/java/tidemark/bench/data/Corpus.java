package tidemark.bench.data;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The documents of a run, numbered from 0. Numbers past the end wrap around, so any number names a document. */
public record Corpus(List<byte[]> sources, ObjectNode mappings, SearchFields fields) {
    public int size() {
        return sources.size();
    }

    public byte[] source(long number) {
        return sources.get((int) (number % sources.size()));
    }
}
