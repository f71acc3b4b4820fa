package tidemark.core.log;

/** Encodes and decodes a {@link RestoreStep}. */
final class RestoreFormat {
    private static final int CLAIM = 1;
    private static final int OPEN = 2;
    private static final int LOAD = 3;
    private static final int SEAL = 4;
    private static final int RESUME = 5;
    private static final int END = 6;

    private RestoreFormat() {}

    static void encode(RestoreStep step, Encoder out) {
        switch (step) {
            case RestoreStep.Claim() -> out.tag(CLAIM);
            case RestoreStep.Open() -> out.tag(OPEN);
            case RestoreStep.Load load -> out.tag(LOAD).bytes(load.page());
            case RestoreStep.Seal seal -> out.tag(SEAL).int64(seal.term());
            case RestoreStep.Resume() -> out.tag(RESUME);
            case RestoreStep.End() -> out.tag(END);
        }
    }

    static RestoreStep decode(Decoder in) {
        int tag = in.tag();
        return switch (tag) {
            case CLAIM -> new RestoreStep.Claim();
            case OPEN -> new RestoreStep.Open();
            case LOAD -> new RestoreStep.Load(in.bytes());
            case SEAL -> new RestoreStep.Seal(in.int64());
            case RESUME -> new RestoreStep.Resume();
            case END -> new RestoreStep.End();
            default -> throw new UnknownFormatException("a step of a restore of kind", tag);
        };
    }
}
