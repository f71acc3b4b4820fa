package tidemark.core.keys;

import java.util.List;

/**
 * One Redis command on a document, with the arguments that follow its key. Only the number of arguments has been
 * validated.
 */
public record DocumentCommand(DocumentVerb verb, List<byte[]> arguments) {

    /** Returns an upper estimate of the encoded size in bytes. */
    public long weight() {
        return 32
                + arguments.stream()
                        .mapToLong(argument -> Integer.BYTES + argument.length)
                        .sum();
    }
}
