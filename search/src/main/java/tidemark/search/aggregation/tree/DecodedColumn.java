package tidemark.search.aggregation.tree;

import java.io.IOException;
import java.util.Arrays;
import org.apache.lucene.util.Accountable;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.RamUsageEstimator;
import org.jspecify.annotations.Nullable;

/**
 * The value codes of one field in one segment, as arrays on the heap. Those are several times faster to read than doc
 * values, and may be read in any order. No document has more than one code. Immutable.
 *
 * <p>If the field has few distinct codes, the documents are in <i>groups</i>: one for each code, and one for the
 * documents that have none. The groups are numbered in the order of their first documents.
 */
public final class DecodedColumn implements Accountable {
    static final int MIN_BYTES_PER_DOC = Character.BYTES;

    private static final int MAX_GROUPS = Character.MAX_VALUE + 1;
    private static final int MIN_DOCS_PER_GROUP = 4;

    /** An estimate of what a group takes in the table that numbers the groups, while that table grows. */
    private static final int BYTES_PER_NEW_GROUP = 80;

    /** The codes by group, or by document if there are no groups. */
    private final long[] codes;

    private final char[] groupOfDoc;
    private final int[] firstDocs;

    /** The documents that have a code, or null if all do. */
    private final @Nullable FixedBitSet present;

    /** Reads the documents of a segment in order. */
    public interface Source {
        /** Advances to a document and returns how many codes it has. */
        int read(int doc) throws IOException;

        long code(int position);
    }

    private DecodedColumn(long[] codes, char[] groupOfDoc, int[] firstDocs, FixedBitSet present) {
        this.codes = codes;
        this.groupOfDoc = groupOfDoc;
        this.firstDocs = firstDocs;
        this.present = present.cardinality() == present.length() ? null : present;
    }

    /** Returns about the most memory that {@link #grouped} needs, which its caller must reserve. */
    static long bytesToGroup(int maxDoc) {
        return (long) maxDoc * Character.BYTES + maxDoc / Byte.SIZE + (long) maxGroups(maxDoc) * BYTES_PER_NEW_GROUP;
    }

    static long bytesUngrouped(int maxDoc) {
        return (long) maxDoc * Long.BYTES + maxDoc / Byte.SIZE;
    }

    private static int maxGroups(int maxDoc) {
        return Math.min(MAX_GROUPS, maxDoc / MIN_DOCS_PER_GROUP);
    }

    /** Decodes a column into groups, or returns null if it has too many distinct codes. */
    static @Nullable DecodedColumn grouped(Source source, int maxDoc) throws IOException {
        int maxGroups = maxGroups(maxDoc);
        BucketOrdinals groups = new BucketOrdinals(new ArrayAllocator(bytes -> {}), 0);
        char[] groupOfDoc = new char[maxDoc];
        int[] firstDocs = new int[maxGroups];
        FixedBitSet present = new FixedBitSet(maxDoc);
        for (int doc = 0; doc < maxDoc; doc++) {
            int known = groups.size();
            int count = source.read(doc);
            int group = groups.numberOf(count, count == 0 ? 0 : source.code(0));
            if (group == maxGroups) {
                return null;
            }
            groupOfDoc[doc] = (char) group;
            if (group == known) {
                firstDocs[group] = doc;
            }
            if (count > 0) {
                present.set(doc);
            }
        }
        long[] codes = new long[groups.size()];
        Arrays.setAll(codes, groups::code);
        return new DecodedColumn(codes, groupOfDoc, Arrays.copyOf(firstDocs, codes.length), present);
    }

    static DecodedColumn ungrouped(Source source, int maxDoc) throws IOException {
        long[] codes = new long[maxDoc];
        FixedBitSet present = new FixedBitSet(maxDoc);
        for (int doc = 0; doc < maxDoc; doc++) {
            if (source.read(doc) > 0) {
                codes[doc] = source.code(0);
                present.set(doc);
            }
        }
        return new DecodedColumn(codes, new char[0], new int[0], present);
    }

    /** Whether every document has a code. */
    public boolean isDense() {
        return present == null;
    }

    public boolean hasCode(int doc) {
        return present == null || present.get(doc);
    }

    /** Returns a document's code, or 0 if it has none. */
    public long code(int doc) {
        return codes[groups() == 0 ? doc : groupOfDoc[doc]];
    }

    /** Puts what {@link #code} gives for each document of a batch into an array. */
    public void codes(DocBatch batch, long[] into) {
        int[] docs = batch.docs();
        int count = batch.size();
        if (groups() == 0) {
            for (int i = 0; i < count; i++) {
                into[i] = codes[docs[i]];
            }
        } else {
            for (int i = 0; i < count; i++) {
                into[i] = codes[groupOfDoc[docs[i]]];
            }
        }
    }

    /** Returns the number of groups, which is 0 if the documents are not grouped. */
    public int groups() {
        return firstDocs.length;
    }

    public int firstDoc(int group) {
        return firstDocs[group];
    }

    /** Adds the documents of a batch to the counts of their groups. */
    public void countByGroup(DocBatch batch, int[] counts) {
        int[] docs = batch.docs();
        for (int i = 0, count = batch.size(); i < count; i++) {
            counts[groupOfDoc[docs[i]]]++;
        }
    }

    @Override
    public long ramBytesUsed() {
        return RamUsageEstimator.sizeOf(codes)
                + RamUsageEstimator.sizeOf(groupOfDoc)
                + RamUsageEstimator.sizeOf(firstDocs)
                + (present == null ? 0 : present.ramBytesUsed());
    }
}
