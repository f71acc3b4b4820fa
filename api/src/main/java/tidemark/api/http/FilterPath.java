package tidemark.api.http;

import com.fasterxml.jackson.core.filter.TokenFilter;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.Wildcards;

/**
 * The {@code filter_path} parameter, seen from one object of a reply. In a path {@code *} stands for any part of one
 * name and {@code **} for any number of names; a path that starts with {@code -} excludes.
 */
final class FilterPath extends TokenFilter {
    private static final Splitter UNESCAPED_DOTS = Splitter.on(Pattern.compile("(?<!\\\\)\\."));

    private final boolean included;
    private final Set<Rest> includes;
    private final Set<Rest> excludes;

    private FilterPath(boolean included, Set<Rest> includes, Set<Rest> excludes) {
        this.included = included;
        this.includes = includes;
        this.excludes = excludes;
    }

    static FilterPath of(List<String> paths) {
        Set<Rest> includes = new LinkedHashSet<>();
        Set<Rest> excludes = new LinkedHashSet<>();
        for (String path : paths) {
            if (path.startsWith("-")) {
                excludes.add(Rest.of(path.substring(1)));
            } else {
                includes.add(Rest.of(path));
            }
        }
        return new FilterPath(includes.isEmpty(), includes, excludes);
    }

    @Override
    public @Nullable TokenFilter includeProperty(String name) {
        Set<Rest> excludesBelow = new LinkedHashSet<>();
        if (step(excludes, name, excludesBelow)) {
            return null;
        }
        Set<Rest> includesBelow = new LinkedHashSet<>();
        if (included || step(includes, name, includesBelow)) {
            return excludesBelow.isEmpty() ? INCLUDE_ALL : new FilterPath(true, Set.of(), excludesBelow);
        }
        return includesBelow.isEmpty() ? null : new FilterPath(false, includesBelow, excludesBelow);
    }

    @Override
    public boolean includeEmptyObject(boolean contentsFiltered) {
        return included && !contentsFiltered;
    }

    @Override
    public boolean includeEmptyArray(boolean contentsFiltered) {
        return included && !contentsFiltered;
    }

    @Override
    protected boolean _includeScalar() {
        return included;
    }

    /** Whether a path ends at this name. If none does, gathers what is left of those that go on below it. */
    private static boolean step(Set<Rest> paths, String name, Set<Rest> below) {
        for (Rest path : paths) {
            Rest rest = path;
            while (rest.name.equals("**") && rest.next != null) {
                below.add(rest);
                rest = rest.next;
            }
            if (Wildcards.matches(rest.name, name)) {
                if (rest.next == null) {
                    return true;
                }
                below.add(rest.next);
            }
        }
        return false;
    }

    /** The names of a path from some point on. Compared by identity, which keeps long paths cheap in a set. */
    private static final class Rest {
        private final String name;
        private final @Nullable Rest next;

        private Rest(String name, @Nullable Rest next) {
            this.name = name.replace("\\.", ".");
            this.next = next;
        }

        static Rest of(String path) {
            List<String> names = new ArrayList<>(UNESCAPED_DOTS.splitToList(path));
            Rest rest = new Rest(names.removeLast(), null);
            for (String name : names.reversed()) {
                rest = new Rest(name, rest);
            }
            return rest;
        }
    }
}
