package tidemark.search.field;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StoredValue;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexableFieldType;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.Json;

/**
 * The {@code _ignored} field of one document. Analysis adds names to it while Lucene indexes the document, so its
 * Lucene field must come last and reads the names lazily.
 */
final class IgnoredFields {
    private static final IndexableFieldType TYPE = LuceneFieldTypes.term(true);
    private static final StoredValue NONE = new StoredValue("");
    /** Gaps may use half of the positions that Lucene allows, which leaves the other half for tokens. */
    private static final long MAX_GAPS = IndexWriter.MAX_POSITION / 2;

    private final Set<String> names = new TreeSet<>();
    private long gaps;
    private @Nullable String loss;

    static List<String> decode(String stored) {
        return stored.isEmpty()
                ? List.of()
                : Json.parse(stored).valueStream().map(JsonNode::asText).toList();
    }

    void add(String field) {
        names.add(field);
    }

    /** Records that analysis lost part of a value, although the mapping did not ask for that. */
    void addLoss(String field, String reason) {
        add(field);
        loss = "a value of field [" + field + "] cannot be indexed: " + reason;
    }

    /** Describes the latest loss. */
    Optional<String> loss() {
        return Optional.ofNullable(loss);
    }

    /**
     * Returns whether enough positions remain for one more text value and its gap. If not, it marks the field as
     * ignored.
     */
    boolean admitsGap(String field, int gap) {
        if (gaps + gap > MAX_GAPS) {
            addLoss(field, "the gaps between the document's values take too many positions");
            return false;
        }
        gaps += gap;
        return true;
    }

    Field asField() {
        return new Field(LuceneFieldNames.IGNORED, "", TYPE) {
            @Override
            public TokenStream tokenStream(Analyzer unused, @Nullable TokenStream reuse) {
                Names tokens = reuse instanceof Names earlier ? earlier : new Names();
                tokens.remaining = names.iterator();
                return tokens;
            }

            @Override
            public StoredValue storedValue() {
                return names.isEmpty() ? NONE : new StoredValue(Json.tree(names).toString());
            }
        };
    }

    private static final class Names extends TokenStream {
        private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
        private Iterator<String> remaining = List.<String>of().iterator();

        @Override
        public boolean incrementToken() {
            if (!remaining.hasNext()) {
                return false;
            }
            clearAttributes();
            term.append(remaining.next());
            return true;
        }
    }
}
