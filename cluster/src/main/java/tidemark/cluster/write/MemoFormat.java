package tidemark.cluster.write;

import java.util.List;
import tidemark.core.error.Failure;
import tidemark.core.log.AnswerFormat;
import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;
import tidemark.core.log.UnknownFormatException;
import tidemark.core.write.WriteOutcome;

/** The bytes of a memo. A tag, once used, keeps its meaning for good. */
final class MemoFormat {
    private static final int WRITES = 1;
    private static final int STEPS = 2;
    private static final int REFUSALS = 3;

    private static final int OF_WRITE = 1;
    private static final int OF_OPERATION = 2;
    private static final int OF_TRANSACTION = 3;

    private MemoFormat() {}

    static byte[] encode(Memo memo) {
        Encoder out = Encoder.value();
        switch (memo) {
            case Memo.Writes(List<Memo.Write> writes) ->
                out.tag(WRITES)
                        .list(
                                writes,
                                write -> out.int64(write.number())
                                        .string(write.index())
                                        .string(write.id()));
            case Memo.Steps(long number, List<Memo.Step> steps) ->
                out.tag(STEPS)
                        .int64(number)
                        .list(
                                steps,
                                step -> out.int32(step.partition())
                                        .string(step.index())
                                        .uuid(step.indexId())
                                        .string(step.id()));
            case Memo.Refusals(List<Memo.Refusal> refusals) ->
                out.tag(REFUSALS).list(refusals, refusal -> encode(refusal.receipt(), out.int64(refusal.number())));
        }
        return out.toBytes();
    }

    private static void encode(Receipt refusal, Encoder out) {
        switch (refusal) {
            case Receipt.OfWrite(WriteResult(String index, String id, WriteOutcome.Failed(Failure failure))) ->
                AnswerFormat.encode(failure, out.tag(OF_WRITE).string(index).optionalString(id));
            case Receipt.OfTransaction(TransactionResult.RolledBack(int operation, Failure failure)) ->
                AnswerFormat.encode(failure, out.tag(OF_OPERATION).int32(operation));
            case Receipt.Declined(Failure failure) -> AnswerFormat.encode(failure, out.tag(OF_TRANSACTION));
            default -> throw new IllegalArgumentException("not a refusal: " + refusal);
        }
    }

    static Memo decode(byte[] bytes) {
        Decoder in = Decoder.value(bytes);
        int tag = in.tag();
        return switch (tag) {
            case WRITES -> new Memo.Writes(in.list(() -> new Memo.Write(in.int64(), in.string(), in.string())));
            case STEPS ->
                new Memo.Steps(
                        in.int64(), in.list(() -> new Memo.Step(in.int32(), in.string(), in.uuid(), in.string())));
            case REFUSALS -> new Memo.Refusals(in.list(() -> new Memo.Refusal(in.int64(), decodeRefusal(in))));
            default -> throw new UnknownFormatException("a memo of kind", tag);
        };
    }

    private static Receipt decodeRefusal(Decoder in) {
        int tag = in.tag();
        return switch (tag) {
            case OF_WRITE ->
                new Receipt.OfWrite(new WriteResult(
                        in.string(), in.optionalString(), new WriteOutcome.Failed(AnswerFormat.decodeFailure(in))));
            case OF_OPERATION ->
                new Receipt.OfTransaction(new TransactionResult.RolledBack(in.int32(), AnswerFormat.decodeFailure(in)));
            case OF_TRANSACTION -> new Receipt.Declined(AnswerFormat.decodeFailure(in));
            default -> throw new UnknownFormatException("a refusal of kind", tag);
        };
    }
}
