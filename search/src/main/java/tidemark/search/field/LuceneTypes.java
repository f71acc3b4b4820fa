package tidemark.search.field;

import org.apache.lucene.document.FieldType;
import org.apache.lucene.index.DocValuesType;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexableFieldType;
import tidemark.core.mapping.FieldType.Postings;
import tidemark.core.mapping.FieldType.Text;

/** Translates a mapping's choices into Lucene's description of a field. */
final class LuceneTypes {
    private LuceneTypes() {}

    static IndexableFieldType term(boolean stored) {
        FieldType type = new FieldType();
        type.setIndexOptions(IndexOptions.DOCS);
        type.setOmitNorms(true);
        type.setTokenized(false);
        type.setStored(stored);
        type.freeze();
        return type;
    }

    static IndexableFieldType keyword(FieldTraits traits, Postings postings) {
        FieldType type = traits.indexed() ? indexed(postings) : new FieldType();
        type.setTokenized(false);
        type.setDocValuesType(traits.docValues() ? DocValuesType.SORTED_SET : DocValuesType.NONE);
        type.freeze();
        return type;
    }

    static IndexableFieldType text(Text text) {
        FieldType type = indexed(text.postings());
        type.setStoreTermVectors(!text.termVector().equals("no"));
        type.setStoreTermVectorPositions(text.termVector().contains("positions"));
        type.setStoreTermVectorOffsets(text.termVector().contains("offsets"));
        type.setStoreTermVectorPayloads(text.termVector().contains("payloads"));
        type.freeze();
        return type;
    }

    private static FieldType indexed(Postings postings) {
        FieldType type = new FieldType();
        type.setOmitNorms(!postings.norms());
        type.setIndexOptions(
                switch (postings.options()) {
                    case DOCS -> IndexOptions.DOCS;
                    case FREQS -> IndexOptions.DOCS_AND_FREQS;
                    case POSITIONS -> IndexOptions.DOCS_AND_FREQS_AND_POSITIONS;
                    case OFFSETS -> IndexOptions.DOCS_AND_FREQS_AND_POSITIONS_AND_OFFSETS;
                });
        return type;
    }
}
