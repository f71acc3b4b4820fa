package tidemark.search.query.lucene;

import java.io.IOException;
import org.apache.lucene.index.FilteredTermsEnum;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.MultiTermQuery;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.util.AttributeSource;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.StringHelper;
import org.apache.lucene.util.automaton.ByteRunAutomaton;
import org.jspecify.annotations.Nullable;

/**
 * Matches the terms that start with a text, by seeking to it. Lucene's own prefix query compiles an automaton, which
 * often takes longer than finding the terms.
 */
public final class TermPrefixQuery extends MultiTermQuery {
    private final Term prefix;

    public TermPrefixQuery(Term prefix, RewriteMethod rewrite) {
        super(prefix.field(), rewrite);
        this.prefix = prefix;
    }

    /** Returns a bound on the heap of the automaton that {@link #visit} builds for a highlighter. */
    public long automatonBytes() {
        long states = prefix.bytes().length + 1L;
        return states * Math.min(256, 2 * states) * Integer.BYTES;
    }

    @Override
    protected TermsEnum getTermsEnum(Terms terms, AttributeSource attributes) throws IOException {
        return new FilteredTermsEnum(terms.iterator()) {
            @Override
            protected @Nullable BytesRef nextSeekTerm(@Nullable BytesRef current) {
                return current == null ? prefix.bytes() : null;
            }

            @Override
            protected AcceptStatus accept(BytesRef term) {
                return StringHelper.startsWith(term, prefix.bytes()) ? AcceptStatus.YES : AcceptStatus.END;
            }
        };
    }

    @Override
    public void visit(QueryVisitor visitor) {
        if (visitor.acceptField(field)) {
            visitor.consumeTermsMatching(
                    this, field, () -> new ByteRunAutomaton(PrefixQuery.toAutomaton(prefix.bytes()), true));
        }
    }

    @Override
    public String toString(String defaultField) {
        return (field.equals(defaultField) ? prefix.text() : prefix.toString()) + "*";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TermPrefixQuery query && super.equals(other) && prefix.equals(query.prefix);
    }

    @Override
    public int hashCode() {
        return 31 * super.hashCode() + prefix.hashCode();
    }
}
