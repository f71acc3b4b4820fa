package tidemark.core.log;

import com.google.common.collect.ImmutableSortedSet;

/** Encodes and decodes journal attempts, entries and recordings, as they appear in commands, answers and the store. */
public final class JournalFormat {

    private JournalFormat() {}

    public static void encode(JournalAttempt attempt, Encoder out) {
        out.uuid(attempt.journal()).int64(attempt.number()).int64(attempt.expiresAt());
    }

    public static void encode(JournalEntry entry, Encoder out) {
        out.bytes(entry.memo()).bytes(AnswerFormat.encode(entry.answer()));
    }

    static void encode(JournalRecording recording, Encoder out) {
        encode(recording.attempt(), out);
        out.int64(recording.round()).bytes(recording.memo());
    }

    public static JournalAttempt decodeAttempt(Decoder in) {
        return new JournalAttempt(in.uuid(), in.int64(), in.int64());
    }

    public static JournalEntry decodeEntry(Decoder in) {
        return new JournalEntry(in.bytes(), AnswerFormat.decode(in.bytes()));
    }

    static JournalRecording decodeRecording(Decoder in) {
        return new JournalRecording(decodeAttempt(in), in.int64(), in.bytes());
    }

    /** Writes the rights of a claim, which must be its last field: earlier builds wrote none. */
    public static void encodeRights(ImmutableSortedSet<Long> rights, Encoder out) {
        if (!rights.isEmpty()) {
            out.list(rights, out::int64);
        }
    }

    public static ImmutableSortedSet<Long> decodeRights(Decoder in) {
        return in.hasMore() ? ImmutableSortedSet.copyOf(in.list(in::int64)) : ImmutableSortedSet.of();
    }
}
