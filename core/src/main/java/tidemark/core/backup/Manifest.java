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
 */
public record Manifest(UUID id, long time, List<Long> terms, ImmutableSortedMap<String, byte[]> catalog) {
    public int partitions() {
        return terms.size();
    }

    public byte[] encode() {
        Encoder out = Encoder.value().uuid(id).int64(time);
        out.list(terms, out::int64);
        return out.list(catalog.entrySet(), entry -> out.string(entry.getKey()).bytes(entry.getValue()))
                .toBytes();
    }

    public static Manifest decode(byte[] bytes) {
        Decoder in = Decoder.value(bytes);
        return new Manifest(
                in.uuid(),
                in.int64(),
                in.list(in::int64),
                ImmutableSortedMap.copyOf(in.list(() -> Map.entry(in.string(), in.bytes()))));
    }
}
