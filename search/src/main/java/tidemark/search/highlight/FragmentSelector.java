package tidemark.search.highlight;

import java.io.IOException;
import java.util.List;

/** Chooses the fragments of a field to show. There is one implementation for each highlighter type. */
interface FragmentSelector {

    /** Returns the best fragments of these whole values, at least one of which has a match. */
    List<String> best(List<HighlightFragment> values) throws IOException;

    /** Returns the beginning of a value in which nothing matched. */
    String opening(String value) throws IOException;
}
