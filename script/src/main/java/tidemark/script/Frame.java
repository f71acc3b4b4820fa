package tidemark.script;

import org.jspecify.annotations.Nullable;
import tidemark.script.value.Budget;

/** The state of one run. With no recursion, every variable of the script can have a slot of its own. */
final class Frame {
    final Budget budget = new Budget();
    final @Nullable Object[] variables;

    /** Where the script is, for an error to point at. */
    int offset;

    /** The value of the last {@code return}. */
    @Nullable
    Object returned;

    Frame(int slots) {
        variables = new Object[slots];
    }

    /** Takes one step at a place in the script, and gives the budget for any further cost. */
    Budget step(int place) {
        offset = place;
        budget.step();
        return budget;
    }
}
