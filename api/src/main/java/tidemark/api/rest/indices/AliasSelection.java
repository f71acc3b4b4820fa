package tidemark.api.rest.indices;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import tidemark.core.catalog.Alias;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.json.Wildcards;

/** Selects aliases by a list of names, patterns and exclusions. An empty list selects all. */
public record AliasSelection(List<String> expressions) {

    public SortedMap<String, Alias> of(IndexMetadata index) {
        return Maps.filterKeys(index.aliases(), this::includes);
    }

    /** Returns the aliases that must exist: those that are named without a wildcard and not excluded later. */
    SortedSet<String> required() {
        SortedSet<String> required = new TreeSet<>();
        boolean afterPattern = false;
        for (String expression : expressions) {
            boolean pattern = expression.equals("_all") || Wildcards.isPattern(expression);
            afterPattern |= pattern;
            if (afterPattern && expression.startsWith("-")) {
                required.removeIf(name -> Wildcards.matches(expression.substring(1), name));
            } else if (!pattern) {
                required.add(expression);
            }
        }
        return required;
    }

    /** The last expression that matches a name decides. */
    private boolean includes(String alias) {
        for (String expression : expressions.reversed()) {
            boolean excludes = expression.startsWith("-");
            if (expression.equals("_all") || Wildcards.matches(expression.substring(excludes ? 1 : 0), alias)) {
                return !excludes;
            }
        }
        return expressions.isEmpty();
    }
}
