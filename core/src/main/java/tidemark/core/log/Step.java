package tidemark.core.log;

import tidemark.core.write.Expectation;

/** One part of a transaction, on one document. It sees what the steps before it did. */
public sealed interface Step {

    DocumentKey key();

    record Write(Operation operation) implements Step {
        @Override
        public DocumentKey key() {
            return operation.key();
        }
    }

    /** Tests a condition as a write would, and gives the document. Its source is left empty unless asked for. */
    record Read(DocumentKey key, Expectation expectation, boolean mustExist, boolean returnSource) implements Step {}
}
