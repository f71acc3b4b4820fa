package tidemark.bench.workload;

import java.util.List;

/** A workload that is ready to be measured on one server. Every round gives the same figures, in the same order. */
public interface PreparedWorkload {
    List<Measurement> run(int number);
}
