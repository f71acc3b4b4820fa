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
 * Applies the {@code filter_path} parameter to one object of a reply. In a path, {@code *} matches any part of one name
 * and {@code **} any number of names. A path that starts with {@code -} excludes.
 */
final class FilterPath extends TokenFilter {
    private static final Splitter UNESCAPED_DOTS = Splitter.on(Pattern.compile("(?<!\\\\)\\."));

    private final boolean included;
    private final Set<PathSuffix> includes;
    private final Set<PathSuffix> excludes;

    private FilterPath(boolean included, Set<PathSuffix> includes, Set<PathSuffix> excludes) {
        this.included = included;
        this.includes = includes;
        this.excludes = excludes;
    }

    static FilterPath of(List<String> paths) {
        Set<PathSuffix> includes = new LinkedHashSet<>();
        Set<PathSuffix> excludes = new LinkedHashSet<>();
        for (String path : paths) {
            if (path.startsWith("-")) {
                excludes.add(PathSuffix.of(path.substring(1)));
            } else {
                includes.add(PathSuffix.of(path));
            }
        }
        return new FilterPath(includes.isEmpty(), includes, excludes);
    }

    @Override
    public @Nullable TokenFilter includeProperty(String name) {
        Set<PathSuffix> excludesBelow = new LinkedHashSet<>();
        if (step(excludes, name, excludesBelow)) {
            return null;
        }
        Set<PathSuffix> includesBelow = new LinkedHashSet<>();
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

    /**
     * Says whether a path ends at this name. If none does, adds the remainders of the matching paths to {@code below}.
     */
    private static boolean step(Set<PathSuffix> paths, String name, Set<PathSuffix> below) {
        for (PathSuffix path : paths) {
            PathSuffix rest = path;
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

    /** The remaining names of a path. Instances are compared by identity, which keeps long paths cheap in a set. */
    private static final class PathSuffix {
        private final String name;
        private final @Nullable PathSuffix next;

        private PathSuffix(String name, @Nullable PathSuffix next) {
            this.name = name.replace("\\.", ".");
            this.next = next;
        }

        static PathSuffix of(String path) {
            List<String> names = new ArrayList<>(UNESCAPED_DOTS.splitToList(path));
            PathSuffix rest = new PathSuffix(names.removeLast(), null);
            for (String name : names.reversed()) {
                rest = new PathSuffix(name, rest);
            }
            return rest;
        }
    }
}
