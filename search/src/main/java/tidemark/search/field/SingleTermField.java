package tidemark.search.field;

import org.apache.lucene.document.Field;
import org.apache.lucene.document.InvertableType;
import org.apache.lucene.index.IndexableFieldType;
import org.apache.lucene.util.BytesRef;

/** A Lucene field whose value is indexed as a single term, without a token stream. */
final class SingleTermField extends Field {
    private static final IndexableFieldType PLAIN = LuceneFieldTypes.term(false);
    private static final IndexableFieldType STORED = LuceneFieldTypes.term(true);

    SingleTermField(String name, BytesRef term, IndexableFieldType type) {
        super(name, term, type);
    }

    static SingleTermField of(String name, BytesRef term) {
        return new SingleTermField(name, term, PLAIN);
    }

    static SingleTermField stored(String name, BytesRef term) {
        return new SingleTermField(name, term, STORED);
    }

    @Override
    public InvertableType invertableType() {
        return InvertableType.BINARY;
    }
}
