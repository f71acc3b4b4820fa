package tidemark.core.log;

/** Encodes and decodes a {@link BackupRestoreStep}. */
final class BackupRestoreFormat {
    private static final int CLAIM = 1;
    private static final int OPEN = 2;
    private static final int LOAD = 3;
    private static final int SEAL = 4;
    private static final int RESUME = 5;
    private static final int END = 6;

    private BackupRestoreFormat() {}

    static void encode(BackupRestoreStep step, Encoder out) {
        switch (step) {
            case BackupRestoreStep.Claim() -> out.tag(CLAIM);
            case BackupRestoreStep.Open() -> out.tag(OPEN);
            case BackupRestoreStep.Load load -> out.tag(LOAD).bytes(load.page());
            case BackupRestoreStep.Seal seal -> out.tag(SEAL).int64(seal.term());
            case BackupRestoreStep.Resume() -> out.tag(RESUME);
            case BackupRestoreStep.End() -> out.tag(END);
        }
    }

    static BackupRestoreStep decode(Decoder in) {
        int tag = in.tag();
        return switch (tag) {
            case CLAIM -> new BackupRestoreStep.Claim();
            case OPEN -> new BackupRestoreStep.Open();
            case LOAD -> new BackupRestoreStep.Load(in.bytes());
            case SEAL -> new BackupRestoreStep.Seal(in.int64());
            case RESUME -> new BackupRestoreStep.Resume();
            case END -> new BackupRestoreStep.End();
            default -> throw new UnknownFormatException("a step of a restore of kind", tag);
        };
    }
}
