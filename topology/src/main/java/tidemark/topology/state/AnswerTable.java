package tidemark.topology.state;

import java.util.List;
import java.util.Optional;
import tidemark.core.log.Answer;
import tidemark.core.log.AnswerFormat;
import tidemark.core.log.Envelope;

/**
 * Stores the answers to commands that may be resent. Each is kept until the command's deadline, after which a resend is
 * refused anyway.
 */
public record AnswerTable(Stores stores) {

    public Optional<Answer> find(Envelope envelope) {
        return Optional.ofNullable(stores.internal().get(key(envelope))).map(AnswerFormat::decode);
    }

    public void keep(Envelope envelope, Answer answer) {
        stores.internal().put(key(envelope), AnswerFormat.encode(answer));
    }

    public boolean hasExpired(long now) {
        return queue().hasDue(now - 1);
    }

    public void sweep(long now, Store.ScanLimit limit) {
        List<MonotonicTimeQueue.Item> expired = queue().due(now - 1, limit);
        queue().remove(expired);
    }

    private byte[] key(Envelope envelope) {
        return queue().keyAt(envelope.deadline()).uuid(envelope.id()).toBytes();
    }

    private MonotonicTimeQueue queue() {
        return new MonotonicTimeQueue(stores.internal(), InternalKey.ANSWER);
    }
}
