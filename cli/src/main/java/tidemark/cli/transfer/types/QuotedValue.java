package tidemark.cli.transfer.types;

import com.google.common.base.Ascii;

/** A value and its line number, for quoting in a message. */
record QuotedValue(long line, String text) {
    @Override
    public String toString() {
        return "line " + line + " has [" + Ascii.truncate(text, 40, "...") + "]";
    }
}
