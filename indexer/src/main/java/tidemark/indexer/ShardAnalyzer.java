package tidemark.indexer;

import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.DelegatingAnalyzerWrapper;
import tidemark.search.field.IndexSchema;

/** Lets one writer outlive many versions of its index, by asking the latest for each field's analyzer. */
final class ShardAnalyzer extends DelegatingAnalyzerWrapper {
    private IndexSchema schema;

    ShardAnalyzer(IndexSchema schema) {
        super(PER_FIELD_REUSE_STRATEGY);
        this.schema = schema;
    }

    void use(IndexSchema latest) {
        schema = latest;
    }

    @Override
    protected Analyzer getWrappedAnalyzer(String field) {
        return schema.indexAnalyzer(field);
    }
}
