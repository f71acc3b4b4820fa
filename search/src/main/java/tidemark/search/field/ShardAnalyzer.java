package tidemark.search.field;

import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.DelegatingAnalyzerWrapper;

/**
 * Takes each field's analyzer from the latest schema, so that one index writer can stay open across mapping changes.
 */
public final class ShardAnalyzer extends DelegatingAnalyzerWrapper {
    private IndexSchema schema;

    public ShardAnalyzer(IndexSchema schema) {
        super(PER_FIELD_REUSE_STRATEGY);
        this.schema = schema;
    }

    public void use(IndexSchema latest) {
        schema = latest;
    }

    @Override
    protected Analyzer getWrappedAnalyzer(String field) {
        return schema.indexAnalyzer(field);
    }
}
