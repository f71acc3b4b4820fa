package tidemark.core.backup;

import java.util.List;
import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;

/** A run of one partition's stored entries, as they are stored. Even a page that is not the last may be empty. */
public record BackupPage(List<Entry> entries, boolean isLast) {
    /** An entry of the documents store, or else of the internal one. */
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
