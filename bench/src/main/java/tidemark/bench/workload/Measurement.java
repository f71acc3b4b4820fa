package tidemark.bench.workload;

public record Measurement(String name, Unit unit, double value) {
    public enum Unit {
        PER_SECOND("/s"),
        MILLISECONDS(" ms"),
        MEGABYTES(" MB"),
        COUNT("");

        private final String suffix;

        Unit(String suffix) {
            this.suffix = suffix;
        }
    }

    public String title() {
        return name + unit.suffix;
    }

    public static Measurement rate(String name, double perSecond) {
        return new Measurement(name, Unit.PER_SECOND, perSecond);
    }
}
