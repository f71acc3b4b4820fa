package tidemark.core.keys;

import com.google.common.base.Ascii;

/** The Redis commands on documents. The log stores their names. */
public enum DocumentVerb {
    EXISTS(2, Verb.Access.READ),
    DEL(2, Verb.Access.WRITE),
    JSON_GET(-2, Verb.Access.READ),
    JSON_SET(-4, Verb.Access.WRITE),
    JSON_MERGE(4, Verb.Access.WRITE),
    JSON_DEL(-2, Verb.Access.WRITE),
    JSON_NUMINCRBY(4, Verb.Access.WRITE),
    JSON_ARRAPPEND(-4, Verb.Access.WRITE);

    private final int arity;
    private final Verb.Access access;

    DocumentVerb(int arity, Verb.Access access) {
        this.arity = arity;
        this.access = access;
    }

    /** As {@link Verb#arity}. A DEL or an EXISTS of several documents is one command for each. */
    public int arity() {
        return arity;
    }

    public Verb.Access access() {
        return access;
    }

    /** Such as {@code json.get}. */
    public String lowerCase() {
        return Ascii.toLowerCase(name()).replace('_', '.');
    }
}
