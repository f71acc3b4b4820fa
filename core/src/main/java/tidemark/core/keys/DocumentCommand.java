package tidemark.core.keys;

import java.util.List;

/** One command on a document, with the words after its key. Only their number has been checked. */
public record DocumentCommand(DocumentVerb verb, List<byte[]> arguments) {

    /** No less than the bytes it takes in the log. */
    public long weight() {
        return 32
                + arguments.stream()
                        .mapToLong(argument -> Integer.BYTES + argument.length)
                        .sum();
    }
}
