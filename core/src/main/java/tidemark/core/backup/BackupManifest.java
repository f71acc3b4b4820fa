package tidemark.core.backup;

import com.google.common.collect.ImmutableSortedMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;

/**
 * The header of a backup: everything except the partitions' data, which is in {@link BackupPage}s.
 *
 * @param time when the backup was taken, in epoch milliseconds
 * @param terms the term of each partition at that time
 * @param clock the cluster clock at that time. Tombstones, transactions and idempotency keys expire by this clock
 */
public record BackupManifest(
        UUID id, long time, List<Long> terms, ImmutableSortedMap<String, byte[]> catalog, long clock) {
    /** The content type of requests and responses that carry a manifest or a page. */
    public static final String MEDIA_TYPE = "application/vnd.tidemark.backup";

    public int partitions() {
        return terms.size();
    }

    public byte[] encode() {
        Encoder out = Encoder.value().uuid(id).int64(time);
        out.list(terms, out::int64);
        return out.list(catalog.entrySet(), entry -> out.string(entry.getKey()).bytes(entry.getValue()))
                .int64(clock)
                .toBytes();
    }

    public static BackupManifest decode(byte[] bytes) {
        Decoder in = Decoder.value(bytes);
        UUID id = in.uuid();
        long time = in.int64();
        return new BackupManifest(
                id,
                time,
                in.list(in::int64),
                ImmutableSortedMap.copyOf(in.list(() -> Map.entry(in.string(), in.bytes()))),
                // An older manifest has no cluster clock, because partitions used the wall clock then.
                in.hasMore() ? in.int64() : time);
    }
}
