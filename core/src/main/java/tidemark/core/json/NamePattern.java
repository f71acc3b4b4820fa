package tidemark.core.json;

/** Matches one name against a filter's pattern. */
public final class NamePattern {
    private NamePattern() {}

    public static boolean matches(String pattern, String name) {
        String[] parts = pattern.split("\\*", -1);
        if (parts.length == 1 || !name.startsWith(parts[0])) {
            return pattern.equals(name);
        }
        int position = parts[0].length();
        for (int i = 1; i < parts.length - 1; i++) {
            int found = name.indexOf(parts[i], position);
            if (found < 0) {
                return false;
            }
            position = found + parts[i].length();
        }
        return name.substring(position).endsWith(parts[parts.length - 1]);
    }
}
