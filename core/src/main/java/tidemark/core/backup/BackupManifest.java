package tidemark.core.backup;

import com.google.common.collect.ImmutableSortedMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;

/**
 * What a backup holds beside the pages of its partitions.
 *
 * @param time when it was taken, in epoch milliseconds
 * @param terms of each partition then
 * @param clock the cluster clock then, by which its tombstones, transactions and idempotency keys expire
 */
public record BackupManifest(
        UUID id, long time, List<Long> terms, ImmutableSortedMap<String, byte[]> catalog, long clock) {
    /** Of the requests and replies that carry a manifest or a page. */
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
                // Where a manifest names no clock, the partitions went by the wall clock.
                in.hasMore() ? in.int64() : time);
    }
}
