package tidemark.bench.workload;

public record Measurement(String name, Unit unit, double value) {
    public enum Unit {
        PER_SECOND,
        MILLISECONDS
    }

    static Measurement rate(String name, double perSecond) {
        return new Measurement(name, Unit.PER_SECOND, perSecond);
    }
}
