package tidemark.search.highlight;

import java.io.IOException;
import java.util.List;

/** A way of choosing what to show of a field. */
interface FragmentSelector {

    /** What to show of whole values, of which at least one has a mark. */
    List<String> best(List<HighlightFragment> values) throws IOException;

    /** The start of a value in which nothing matched. */
    String opening(String value) throws IOException;
}
