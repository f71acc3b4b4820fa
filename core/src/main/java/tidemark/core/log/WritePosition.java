package tidemark.core.log;

import java.util.List;
import tidemark.core.write.Revision;

/**
 * The sequence number and term that a commit assigns to one write. Before the commit, the write's revision holds a
 * placeholder.
 */
public record WritePosition(long seqNo, long primaryTerm) {
    /**
     * Placeholders are negative, so that no condition can match them. Elasticsearch also uses -2 for "not assigned
     * yet".
     */
    private static final long FIRST_PLACEHOLDER = -2;

    /** Returns the placeholder revision for a transaction's write. Its writes on each partition are numbered from 0. */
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
