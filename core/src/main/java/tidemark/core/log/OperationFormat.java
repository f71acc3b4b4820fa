package tidemark.core.log;

import tidemark.core.json.Source;
import tidemark.core.write.Script;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteAction.Edit;
import tidemark.core.write.WriteCondition;

/** Encodes and decodes one {@link Operation} inside a command. */
final class OperationFormat {
    private static final int PUT = 1;
    private static final int DELETE = 2;
    private static final int UPDATE = 3;

    private static final int MERGE = 1;
    private static final int RUN = 2;

    private static final int NONE = 0;
    private static final int ABSENT = 1;
    private static final int SEQ_NO = 2;
    private static final int VERSION = 3;
    private static final int EXTERNAL = 4;

    private OperationFormat() {}

    static void encode(Operation operation, Encoder out) {

        TransactionFormat.encode(operation.key(), out);
        out.int64(operation.definitionVersion()).optionalString(operation.routing());
        encode(operation.action(), out);
        encode(operation.condition(), out);
    }

    static void encode(WriteCondition condition, Encoder out) {
        switch (condition) {
            case WriteCondition.None() -> out.tag(NONE);
            case WriteCondition.Absent() -> out.tag(ABSENT);
            case WriteCondition.SeqNo(long seqNo, long term) ->
                out.tag(SEQ_NO).int64(seqNo).int64(term);
            case WriteCondition.Version(long version) -> out.tag(VERSION).int64(version);
            case WriteCondition.External(long version, boolean allowEqual) ->
                out.tag(EXTERNAL).int64(version).flag(allowEqual);
        }
    }

    static Operation decode(Decoder in) {
        DocumentKey key = TransactionFormat.decodeKey(in);
        return new Operation(key, in.int64(), in.optionalString(), decodeAction(in), decodeCondition(in));
    }

    private static void encode(WriteAction action, Encoder out) {
        switch (action) {
            case WriteAction.Put(Source source) -> out.tag(PUT).bytes(source.bytes());
            case WriteAction.Delete() -> out.tag(DELETE);
            case WriteAction.Update update -> {
                encode(update.edit(), out.tag(UPDATE));
                Source upsert = update.upsert();
                out.flag(upsert != null);
                if (upsert != null) {
                    out.bytes(upsert.bytes());
                }
                out.flag(update.returnSource());
            }
        }
    }

    private static void encode(Edit edit, Encoder out) {
        switch (edit) {
            case Edit.Merge(Source partial, boolean detectNoop) ->
                out.tag(MERGE).bytes(partial.bytes()).flag(detectNoop);
            case Edit.Run(Script script, boolean onUpsert) ->
                out.tag(RUN)
                        .string(script.source())
                        .bytes(script.params().bytes())
                        .flag(onUpsert);
        }
    }

    private static WriteAction decodeAction(Decoder in) {
        int tag = in.tag();
        return switch (tag) {
            case PUT -> new WriteAction.Put(new Source(in.bytes()));
            case DELETE -> new WriteAction.Delete();
            case UPDATE -> new WriteAction.Update(decodeEdit(in), in.flag() ? new Source(in.bytes()) : null, in.flag());
            default -> throw new UnknownFormatException("an action of kind", tag);
        };
    }

    private static Edit decodeEdit(Decoder in) {
        int tag = in.tag();
        return switch (tag) {
            case MERGE -> new Edit.Merge(new Source(in.bytes()), in.flag());
            case RUN -> new Edit.Run(new Script(in.string(), new Source(in.bytes())), in.flag());
            default -> throw new UnknownFormatException("an edit of kind", tag);
        };
    }

    static WriteCondition decodeCondition(Decoder in) {
        int tag = in.tag();
        return switch (tag) {
            case NONE -> WriteCondition.NONE;
            case ABSENT -> WriteCondition.ABSENT;
            case SEQ_NO -> new WriteCondition.SeqNo(in.int64(), in.int64());
            case VERSION -> new WriteCondition.Version(in.int64());
            case EXTERNAL -> new WriteCondition.External(in.int64(), in.flag());
            default -> throw new UnknownFormatException("a condition of kind", tag);
        };
    }
}
