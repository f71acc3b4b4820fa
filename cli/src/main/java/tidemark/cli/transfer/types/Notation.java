package tidemark.cli.transfer.types;

import org.jspecify.annotations.Nullable;

/** One way to read a value that people write in several. */
interface Notation {
    /** The value as JSON has it, or null if it is not written this way. */
    @Nullable
    String read(String written);
}
