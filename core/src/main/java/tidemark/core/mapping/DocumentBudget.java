package tidemark.core.mapping;

import tidemark.core.error.ErrorType;

/**
 * Counts what indexing one document would take. Its size alone does not bound that: two bytes can be a value, and
 * copies and multi-fields multiply each. A document too much for the indexer must be refused before it is acknowledged.
 */
final class DocumentBudget {
    private static final int MAX_VALUES = 2_000_000;
    private static final int MAX_CHARACTERS = 250_000_000;
    private static final int MAX_SUGGESTIONS = 10_000;

    private final boolean enforced;
    private long values;
    private long characters;
    private long suggestions;

    DocumentBudget(boolean enforced) {
        this.enforced = enforced;
    }

    void addValue() {
        check(++values, MAX_VALUES, "values");
    }

    void addCharacters(int count) {
        characters += count;
        check(characters, MAX_CHARACTERS, "characters of text");
    }

    void addSuggestions(int count) {
        suggestions += count;
        check(suggestions, MAX_SUGGESTIONS, "completion inputs");
    }

    private void check(long used, int limit, String what) {
        if (used > limit && enforced) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("a document may give its fields at most " + limit + " " + what
                    + ", counting copies and multi-fields; an object with [enabled: false] may hold any number");
        }
    }
}
