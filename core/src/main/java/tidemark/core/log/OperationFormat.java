package tidemark.core.log;

import tidemark.core.json.Source;
import tidemark.core.write.Action;
import tidemark.core.write.Action.Edit;
import tidemark.core.write.Expectation;
import tidemark.core.write.Script;

/** The bytes of one operation inside a command. */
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
        encode(operation.expectation(), out);
    }

    static void encode(Expectation expectation, Encoder out) {
        switch (expectation) {
            case Expectation.None() -> out.tag(NONE);
            case Expectation.Absent() -> out.tag(ABSENT);
            case Expectation.SeqNo(long seqNo, long term) ->
                out.tag(SEQ_NO).int64(seqNo).int64(term);
            case Expectation.Version(long version) -> out.tag(VERSION).int64(version);
            case Expectation.External(long version, boolean allowEqual) ->
                out.tag(EXTERNAL).int64(version).flag(allowEqual);
        }
    }

    static Operation decode(Decoder in) {
        DocumentKey key = TransactionFormat.decodeKey(in);
        return new Operation(key, in.int64(), in.optionalString(), decodeAction(in), decodeExpectation(in));
    }

    private static void encode(Action action, Encoder out) {
        switch (action) {
            case Action.Put(Source source) -> out.tag(PUT).bytes(source.bytes());
            case Action.Delete() -> out.tag(DELETE);
            case Action.Update update -> {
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

    private static Action decodeAction(Decoder in) {
        int tag = in.tag();
        return switch (tag) {
            case PUT -> new Action.Put(new Source(in.bytes()));
            case DELETE -> new Action.Delete();
            case UPDATE -> new Action.Update(decodeEdit(in), in.flag() ? new Source(in.bytes()) : null, in.flag());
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

    static Expectation decodeExpectation(Decoder in) {
        int tag = in.tag();
        return switch (tag) {
            case NONE -> Expectation.NONE;
            case ABSENT -> Expectation.ABSENT;
            case SEQ_NO -> new Expectation.SeqNo(in.int64(), in.int64());
            case VERSION -> new Expectation.Version(in.int64());
            case EXTERNAL -> new Expectation.External(in.int64(), in.flag());
            default -> throw new UnknownFormatException("a condition of kind", tag);
        };
    }
}
