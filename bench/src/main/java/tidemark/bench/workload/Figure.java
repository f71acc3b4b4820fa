package tidemark.bench.workload;

public record Figure(String name, Unit unit, double value) {
    public enum Unit {
        PER_SECOND,
        MILLISECONDS
    }

    static Figure rate(String name, double perSecond) {
        return new Figure(name, Unit.PER_SECOND, perSecond);
    }
}
