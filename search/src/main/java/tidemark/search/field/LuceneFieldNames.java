package tidemark.search.field;

/** The Lucene fields that are not a mapped field under its own name. No mapped name has two dots in a row. */
final class LuceneFieldNames {
    static final String ID = "_id";
    static final String INDEX = "_index";
    static final String ROUTING = "_routing";
    static final String SOURCE = "_source";
    static final String IGNORED = "_ignored";
    /** Only root documents have it. */
    static final String SEQ_NO = "_seq_no";
    /** Holds the whole revision. */
    static final String REVISION = "_version";
    /** Names the fields of a document that have neither doc values nor norms to show that they exist. */
    static final String FIELD_NAMES = "_field_names";

    /** No document has it. */
    static final String UNMAPPED = "..unmapped";

    static final String NESTED_PATH = "_nested_path";
    /** Ends the name of the doubles that every guessed number field keeps. */
    static final String DOUBLE_SUFFIX = "..double";
    /** Ends the name of the terms that hold a guessed float's or double's large values with every digit. */
    static final String EXACT_SUFFIX = "..exact";

    /** Lets the codec, which outlives any one mapping, tell a completion field by its name. */
    static final String COMPLETION_SUFFIX = "..completion";

    private LuceneFieldNames() {}
}
