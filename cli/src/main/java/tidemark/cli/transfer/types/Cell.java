package tidemark.cli.transfer.types;

import com.google.common.base.Ascii;

/** A value that a message quotes. */
record Cell(long line, String text) {
    @Override
    public String toString() {
        return "line " + line + " has [" + Ascii.truncate(text, 40, "...") + "]";
    }
}
