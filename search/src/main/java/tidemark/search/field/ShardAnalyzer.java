package tidemark.search.field;

import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.DelegatingAnalyzerWrapper;

/** Lets one writer outlive many versions of its index, by asking the latest for each field's analyzer. */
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
