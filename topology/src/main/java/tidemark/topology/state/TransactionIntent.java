package tidemark.topology.state;

import java.util.List;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.Decoder;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.DocumentState;
import tidemark.core.log.Encoder;
import tidemark.core.log.TransactionFormat;

/**
 * The locks and uncommitted writes of a prepared transaction on one partition.
 *
 * @param locks every document that it read or wrote
 * @param writes what a commit will store, in order; the revisions are placeholders
 */
public record TransactionIntent(List<DocumentKey> locks, List<Write> writes) {

    public record Write(DocumentKey key, DocumentState state) {}

    public List<DocumentKey> writtenKeys() {
        return writes.stream().map(Write::key).toList();
    }

    byte[] encode() {
        Encoder out = Encoder.value();
        out.list(locks, key -> TransactionFormat.encode(key, out));
        out.list(writes, write -> {
            TransactionFormat.encode(write.key(), out);
            out.bytes(ChangelogFormat.encode(write.state()));
        });
        return out.toBytes();
    }

    static TransactionIntent decode(byte[] bytes) {
        Decoder in = Decoder.value(bytes);
        return new TransactionIntent(
                in.list(() -> TransactionFormat.decodeKey(in)),
                in.list(() -> new Write(TransactionFormat.decodeKey(in), ChangelogFormat.decodeDocument(in.bytes()))));
    }
}
