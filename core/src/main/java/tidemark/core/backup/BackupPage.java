package tidemark.core.backup;

import java.util.List;
import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;

/** Consecutive entries of one partition's stores, as raw bytes. Any page may be empty, not only the last. */
public record BackupPage(List<Entry> entries, boolean isLast) {
    /**
     * One key and its value. It belongs to the documents store if {@code ofDocuments}, otherwise to the internal store.
     */
    public record Entry(boolean ofDocuments, byte[] key, byte[] value) {
        public int size() {
            return key.length + value.length;
        }
    }

    public byte[] encode() {
        Encoder out = Encoder.value(
                entries.stream().mapToInt(entry -> entry.size() + 9).sum() + 6);
        out.list(
                entries,
                entry -> out.flag(entry.ofDocuments()).bytes(entry.key()).bytes(entry.value()));
        return out.flag(isLast).toBytes();
    }

    public static BackupPage decode(byte[] bytes) {
        Decoder in = Decoder.value(bytes);
        return new BackupPage(in.list(() -> new Entry(in.flag(), in.bytes(), in.bytes())), in.flag());
    }
}
