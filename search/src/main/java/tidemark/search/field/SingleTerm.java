package tidemark.search.field;

import org.apache.lucene.document.Field;
import org.apache.lucene.document.InvertableType;
import org.apache.lucene.index.IndexableFieldType;
import org.apache.lucene.util.BytesRef;

/** A value that is one term as it stands, which Lucene indexes without a token stream. */
final class SingleTerm extends Field {
    private static final IndexableFieldType PLAIN = LuceneTypes.term(false);
    private static final IndexableFieldType STORED = LuceneTypes.term(true);

    SingleTerm(String name, BytesRef term, IndexableFieldType type) {
        super(name, term, type);
    }

    static SingleTerm of(String name, BytesRef term) {
        return new SingleTerm(name, term, PLAIN);
    }

    static SingleTerm stored(String name, BytesRef term) {
        return new SingleTerm(name, term, STORED);
    }

    @Override
    public InvertableType invertableType() {
        return InvertableType.BINARY;
    }
}
