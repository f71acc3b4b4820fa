package tidemark.core.keys;

import com.google.common.base.Ascii;

/** The Redis commands on documents. The log stores these constants by name, so they must not be renamed. */
public enum DocumentVerb {
    EXISTS(2, KeyVerb.Access.READ),
    DEL(2, KeyVerb.Access.WRITE),
    JSON_GET(-2, KeyVerb.Access.READ),
    JSON_SET(-4, KeyVerb.Access.WRITE),
    JSON_MERGE(4, KeyVerb.Access.WRITE),
    JSON_DEL(-2, KeyVerb.Access.WRITE),
    JSON_NUMINCRBY(4, KeyVerb.Access.WRITE),
    JSON_ARRAPPEND(-4, KeyVerb.Access.WRITE);

    private final int arity;
    private final KeyVerb.Access access;

    DocumentVerb(int arity, KeyVerb.Access access) {
        this.arity = arity;
        this.access = access;
    }

    /**
     * Returns the arity, as {@link KeyVerb#arity} defines it. A DEL or EXISTS of several documents is split into one
     * command for each.
     */
    public int arity() {
        return arity;
    }

    public KeyVerb.Access access() {
        return access;
    }

    /** Returns the command's name as Redis prints it, such as {@code json.get}. */
    public String lowerCase() {
        return Ascii.toLowerCase(name()).replace('_', '.');
    }
}
