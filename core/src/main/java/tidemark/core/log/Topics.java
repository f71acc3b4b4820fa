package tidemark.core.log;

import java.time.Duration;

/** The names that one Tidemark cluster uses in Kafka. The prefix is also its Streams application and group. */
public record Topics(String prefix) {
    public static final String DOCUMENTS_STORE = "documents";
    public static final String INTERNAL_STORE = "internal";

    /** How long the documents changelog keeps every change, and then how long it keeps the record of a removal. */
    public static final Duration HISTORY = Duration.ofDays(7);

    public String commands() {
        return prefix + ".commands";
    }

    /** The changelog that indexers read. */
    public String documents() {
        return changelogOf(DOCUMENTS_STORE);
    }

    public String internal() {
        return changelogOf(INTERNAL_STORE);
    }

    /** Kafka Streams chooses this form. */
    private String changelogOf(String store) {
        return prefix + "-" + store + "-changelog";
    }
}
