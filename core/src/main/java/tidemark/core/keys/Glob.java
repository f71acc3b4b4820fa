package tidemark.core.keys;

import java.util.function.LongConsumer;

/**
 * Matches bytes against a Redis glob pattern: {@code *}, {@code ?}, classes such as {@code [^a-z]}, and a backslash to
 * escape.
 */
public final class Glob {
    private static final int MISMATCH = -1;

    private final byte[] pattern;
    private final LongConsumer steps;

    /**
     * Creates a matcher that reports its work to {@code steps}, which may throw to stop it. The work can be as much as
     * the pattern's length times the text's.
     */
    public Glob(byte[] pattern, LongConsumer steps) {
        this.pattern = pattern;
        this.steps = steps;
    }

    public boolean matches(byte[] text) {
        int at = 0;
        int afterStar = -1;
        int starredUpTo = 0;
        for (int read = 0; read < text.length; ) {
            steps.accept(1);
            if (is(at, '*')) {
                afterStar = ++at;
                starredUpTo = read;
                continue;
            }
            at = at < pattern.length ? matchOne(at, text[read++]) : MISMATCH;
            if (at == MISMATCH) {
                if (afterStar < 0) {
                    return false;
                }
                at = afterStar;
                read = ++starredUpTo;
            }
        }
        for (; is(at, '*'); at++) {
            steps.accept(1);
        }
        return at == pattern.length;
    }

    /** Matches one byte, and returns the next position in the pattern, or {@link #MISMATCH}. */
    private int matchOne(int at, byte letter) {
        if (is(at, '[')) {
            return matchClass(at + 1, letter);
        }
        int literal = is(at, '\\') && at + 1 < pattern.length ? at + 1 : at;
        return is(at, '?') || pattern[literal] == letter ? literal + 1 : MISMATCH;
    }

    private int matchClass(int start, byte letter) {
        boolean negated = is(start, '^');
        boolean found = false;
        int at = negated ? start + 1 : start;
        for (; at < pattern.length && !is(at, ']'); at++) {
            if (is(at, '\\') && at + 1 < pattern.length) {
                found |= pattern[++at] == letter;
            } else if (is(at + 1, '-') && at + 2 < pattern.length) {
                found |= letter >= Math.min(pattern[at], pattern[at + 2])
                        && letter <= Math.max(pattern[at], pattern[at + 2]);
                at += 2;
            } else {
                found |= pattern[at] == letter;
            }
        }
        steps.accept(at - start);
        return found == negated ? MISMATCH : Math.min(at + 1, pattern.length);
    }

    private boolean is(int at, char special) {
        return at < pattern.length && pattern[at] == special;
    }
}
