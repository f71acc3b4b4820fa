package tidemark.core.keys;

import com.google.common.base.Ascii;

/** The Redis commands on documents. The log stores their names. */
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

    /** As {@link KeyVerb#arity}. A DEL or an EXISTS of several documents is one command for each. */
    public int arity() {
        return arity;
    }

    public KeyVerb.Access access() {
        return access;
    }

    /** Such as {@code json.get}. */
    public String lowerCase() {
        return Ascii.toLowerCase(name()).replace('_', '.');
    }
}
