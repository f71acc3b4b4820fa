package tidemark.topology.state;

import java.util.Optional;
import tidemark.core.log.Answer;
import tidemark.core.log.Envelope;
import tidemark.core.log.PartitionProgress;

/** Stores the answers to commands that may be resent, so that a second copy gets the same answer and has no effect. */
public sealed interface AnswerTable permits AnswersBySlot, AnswersById {
    static AnswerTable under(PartitionProgress rules, Stores stores) {
        return rules.hasFirstRules() ? new AnswersById(stores) : new AnswersBySlot(stores);
    }

    /** Returns the answer for a command that must not run again. */
    Optional<Answer> find(Envelope envelope);

    /** Keeps an answer for as long as its sender may resend the command. */
    void keep(Envelope envelope, Answer answer);
}
