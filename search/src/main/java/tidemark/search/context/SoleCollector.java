package tidemark.search.context;

import java.util.Collection;
import org.apache.lucene.search.Collector;
import org.apache.lucene.search.CollectorManager;

/** Hands one collector to a searcher. The searcher must have no executor, so that it asks for one only. */
public record SoleCollector(Collector collector) implements CollectorManager<Collector, Collector> {
    @Override
    public Collector newCollector() {
        return collector;
    }

    @Override
    public Collector reduce(Collection<Collector> finished) {
        return collector;
    }
}
