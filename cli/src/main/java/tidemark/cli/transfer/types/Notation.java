package tidemark.cli.transfer.types;

import org.jspecify.annotations.Nullable;

/** One way of writing numbers or dates, such as a decimal comma or day-month-year. */
interface Notation {
    /** Returns the value in its JSON form, or null if it is not written in this notation. */
    @Nullable
    String read(String written);
}
