package tidemark.bench.data;

import java.util.List;
import java.util.SplittableRandom;

/** Draws values that are unevenly common, as real ones are. In each method, low numbers are the common ones. */
final class Skew {
    private Skew() {}

    /** Returns a number below the bound. Half of the draws fall in its first quarter. */
    static int mild(SplittableRandom random, int bound) {
        return (int) (bound * Math.pow(random.nextDouble(), 2));
    }

    static <T> T mild(SplittableRandom random, List<T> values) {
        return values.get(mild(random, values.size()));
    }

    /** Returns a number below the bound by Zipf's law, which words and popular pages follow. */
    static int zipf(SplittableRandom random, int bound) {
        return Math.min(bound, (int) Math.pow(bound + 1.0, random.nextDouble())) - 1;
    }

    static <T> T zipf(SplittableRandom random, List<T> values) {
        return values.get(zipf(random, values.size()));
    }

    /** Returns a positive number with a long tail above the median, like a price or a duration. */
    static double logNormal(SplittableRandom random, double median, double sigma) {
        return median * Math.exp(sigma * random.nextGaussian());
    }
}
