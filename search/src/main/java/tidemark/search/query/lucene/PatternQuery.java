package tidemark.search.query.lucene;

import org.apache.lucene.index.Term;
import org.apache.lucene.search.AutomatonQuery;
import org.apache.lucene.search.MultiTermQuery.RewriteMethod;
import org.apache.lucene.util.automaton.Automaton;

/** The terms that an automaton accepts, under the text that it was made from. */
public final class PatternQuery extends AutomatonQuery {
    public PatternQuery(Term pattern, Automaton automaton, RewriteMethod rewrite) {
        super(pattern, automaton, false, rewrite);
    }

    @Override
    public String toString(String defaultField) {
        return field.equals(defaultField) ? term.text() : term.toString();
    }
}
