package tidemark.core.log;

import java.util.List;
import tidemark.core.write.Revision;

/** The place that a commit gives to one write. Until then, the write's revision holds a placeholder. */
public record WritePosition(long seqNo, long primaryTerm) {
    /** Negative, so that no condition can match it, and Elasticsearch's number for "not assigned yet". */
    private static final long FIRST_PLACEHOLDER = -2;

    /** The revision of a transaction's write on one partition, with the writes counted from 0. */
    public static Revision placeholder(long version, int write) {
        return new Revision(version, FIRST_PLACEHOLDER - write, 0);
    }

    static Revision resolve(Revision revision, List<WritePosition> stamps) {
        if (revision.seqNo() >= 0) {
            return revision;
        }
        WritePosition stamp = stamps.get((int) (FIRST_PLACEHOLDER - revision.seqNo()));
        return new Revision(revision.version(), stamp.seqNo(), stamp.primaryTerm());
    }
}
