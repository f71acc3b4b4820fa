package tidemark.core.keys;

import java.util.List;

/** One command on keys. There are as many arguments as the verb's arity asks for; nothing else has been checked. */
public record KeyCommand(int database, KeyVerb verb, List<byte[]> arguments) {
    public List<KeyName> keys() {
        return verb.keys().among(arguments).stream()
                .map(key -> new KeyName(database, key))
                .toList();
    }

    /** No less than the bytes it takes in the log. */
    public long weight() {
        long weight = 32;
        for (byte[] argument : arguments) {
            weight += Integer.BYTES + argument.length;
        }
        return weight;
    }
}
