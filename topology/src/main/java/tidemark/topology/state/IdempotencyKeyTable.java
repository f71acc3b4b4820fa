package tidemark.topology.state;

import com.google.common.collect.ImmutableSortedSet;
import java.util.Optional;
import java.util.UUID;
import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;
import tidemark.core.log.InternalKey;
import tidemark.core.log.JournalAttempt;
import tidemark.core.log.JournalFormat;

/** The idempotency keys that hash to this partition, and the replies to their requests. */
public record IdempotencyKeyTable(Stores stores) {

    /**
     * The request that an idempotency key is bound to.
     *
     * @param latest the last attempt that was granted
     * @param running whether that attempt has yet to end
     * @param rights the hashes of the rights that the attempt had
     */
    public record Claim(
            UUID request, long expiresAt, JournalAttempt latest, boolean running, ImmutableSortedSet<Long> rights) {}

    public Optional<Claim> find(UUID key) {
        return Optional.ofNullable(stores.internal().get(keyOf(key).toBytes()))
                .map(Decoder::value)
                .map(in -> new Claim(
                        in.uuid(),
                        in.int64(),
                        JournalFormat.decodeAttempt(in),
                        in.flag(),
                        JournalFormat.decodeRights(in)));
    }

    public void put(UUID key, Claim claim) {
        Encoder out = Encoder.value().uuid(claim.request()).int64(claim.expiresAt());
        JournalFormat.encode(claim.latest(), out);
        JournalFormat.encodeRights(claim.rights(), out.flag(claim.running()));
        stores.internal().put(keyOf(key).toBytes(), out.toBytes());
    }

    public Optional<byte[]> reply(UUID key, UUID journal) {
        return Optional.ofNullable(stores.internal().get(replyKey(key, journal)))
                .map(stored -> Decoder.value(stored).rest());
    }

    public void putReply(UUID key, UUID journal, byte[] reply) {
        stores.internal()
                .put(
                        replyKey(key, journal),
                        Encoder.value(1 + reply.length).rest(reply).toBytes());
    }

    /** Removes a key's reply and its claim. The claim stays if the key has since been claimed for another journal. */
    void remove(UUID key, UUID journal) {
        stores.internal().put(replyKey(key, journal), null);
        if (find(key).filter(claim -> claim.latest().journal().equals(journal)).isPresent()) {
            stores.internal().put(keyOf(key).toBytes(), null);
        }
    }

    private static Encoder keyOf(UUID key) {
        return InternalKey.IDEMPOTENCY_KEY.start().uuid(key);
    }

    private static byte[] replyKey(UUID key, UUID journal) {
        return keyOf(key).uuid(journal).toBytes();
    }
}
