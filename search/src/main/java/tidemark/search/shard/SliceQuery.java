package tidemark.search.shard;

import java.io.IOException;
import org.apache.lucene.index.FilteredTermsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.MultiTermQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.util.AttributeSource;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.StringHelper;
import org.jspecify.annotations.Nullable;
import tidemark.search.field.IndexSchema;
import tidemark.search.request.ScrollSlice;

/** Matches the documents whose id hashes to one slice. Ids, unlike Lucene's doc IDs, are the same in every snapshot. */
final class SliceQuery extends MultiTermQuery {
    private final ScrollSlice slice;

    private SliceQuery(ScrollSlice slice) {
        super(IndexSchema.idTerm("").field(), CONSTANT_SCORE_REWRITE);
        this.slice = slice;
    }

    /** The documents of one shard that belong to a slice of its index. */
    static Query of(ScrollSlice slice, ShardTarget target) {
        return slice.partOf(target.shard().number(), target.index().shards().size())
                .map(part -> part.equals(ScrollSlice.WHOLE) ? MatchAllDocsQuery.INSTANCE : new SliceQuery(part))
                .orElse(MatchNoDocsQuery.INSTANCE);
    }

    @Override
    protected TermsEnum getTermsEnum(Terms ids, AttributeSource attributes) throws IOException {
        return new FilteredTermsEnum(ids.iterator(), false) {
            @Override
            protected AcceptStatus accept(BytesRef id) {
                int number = Math.floorMod(StringHelper.murmurhash3_x86_32(id, 0), slice.count());
                return number == slice.number() ? AcceptStatus.YES : AcceptStatus.NO;
            }
        };
    }

    @Override
    public void visit(QueryVisitor visitor) {
        visitor.visitLeaf(this);
    }

    @Override
    public String toString(String defaultField) {
        return slice.toString();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SliceQuery query && slice.equals(query.slice);
    }

    @Override
    public int hashCode() {
        return slice.hashCode();
    }
}
