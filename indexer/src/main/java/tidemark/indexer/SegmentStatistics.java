package tidemark.indexer;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.SegmentCommitInfo;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.SegmentReader;
import org.apache.lucene.store.Directory;
import tidemark.core.shard.ShardStatistics.Segment;

/** Lists the segments of a Lucene index and measures their size on disk. */
final class SegmentStatistics {

    private SegmentStatistics() {}

    static List<Segment> of(IndexReader reader, Directory directory) throws IOException {
        Set<String> committed = new HashSet<>();
        if (DirectoryReader.indexExists(directory)) {
            SegmentInfos.readLatestCommit(directory).forEach(segment -> committed.add(segment.info.name));
        }
        List<Segment> segments = new ArrayList<>();
        for (LeafReaderContext leaf : reader.leaves()) {
            SegmentReader segment = (SegmentReader) leaf.reader();
            SegmentCommitInfo stored = segment.getSegmentInfo();
            segments.add(new Segment(
                    segment.getSegmentName(),
                    segment.numDocs(),
                    segment.numDeletedDocs(),
                    sizeOf(directory, stored.files()),
                    committed.contains(segment.getSegmentName()),
                    stored.info.getUseCompoundFile(),
                    stored.info.getVersion().toString()));
        }
        return segments;
    }

    static long sizeOf(Directory directory) throws IOException {
        return sizeOf(directory, List.of(directory.listAll()));
    }

    private static long sizeOf(Directory directory, Iterable<String> files) throws IOException {
        long size = 0;
        for (String file : files) {
            try {
                size += directory.fileLength(file);
            } catch (NoSuchFileException | FileNotFoundException e) {
                // A merge has removed it since it was listed, so it takes no room.
            }
        }
        return size;
    }
}
