package tidemark.core.json;

import java.util.Collection;

/** Patterns in which {@code *} stands for any text, as used for the names of indices, fields and settings. */
public final class Wildcards {
    private Wildcards() {}

    public static boolean isPattern(String text) {
        return text.indexOf('*') >= 0;
    }

    public static boolean matchesAny(Collection<String> patterns, String text) {
        for (String pattern : patterns) {
            if (matches(pattern, text)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Matches without backtracking: taking the earliest match of each piece between stars leaves the most room for the
     * rest.
     */
    public static boolean matches(String pattern, String text) {
        int star = pattern.indexOf('*');
        if (star < 0) {
            return pattern.equals(text);
        }
        if (!text.regionMatches(0, pattern, 0, star)) {
            return false;
        }
        int consumed = star;
        for (int next = pattern.indexOf('*', star + 1); next >= 0; next = pattern.indexOf('*', star + 1)) {
            String piece = pattern.substring(star + 1, next);
            int found = text.indexOf(piece, consumed);
            if (found < 0) {
                return false;
            }
            consumed = found + piece.length();
            star = next;
        }
        int suffixLength = pattern.length() - star - 1;
        int suffixStart = text.length() - suffixLength;
        return suffixStart >= consumed && text.regionMatches(suffixStart, pattern, star + 1, suffixLength);
    }

    /** Returns whether some text matches both patterns. */
    public static boolean overlap(String one, String other) {
        if (!isPattern(one) || !isPattern(other)) {
            return matches(one, other) || matches(other, one);
        }
        // With a star in each, the middle of one fits inside a star of the other, so only the ends can disagree.
        int prefix = Math.min(one.indexOf('*'), other.indexOf('*'));
        int suffix = Math.min(one.length() - one.lastIndexOf('*'), other.length() - other.lastIndexOf('*')) - 1;
        return one.regionMatches(0, other, 0, prefix)
                && one.regionMatches(one.length() - suffix, other, other.length() - suffix, suffix);
    }
}
