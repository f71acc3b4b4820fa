package tidemark.api.rest.cat;

import static tidemark.api.rest.cat.CatColumn.column;

import java.util.List;
import tidemark.cluster.health.ByteSize;
import tidemark.core.shard.ShardStatistics;

/** A row of {@code _cat/segments}. */
record SegmentRow(ShardRow shard, ShardStatistics.Segment segment) {
    static final CatTable<SegmentRow> TABLE = new CatTable<>(List.of(
            ShardRow.INDEX.of(SegmentRow::shard),
            ShardRow.NUMBER.of(SegmentRow::shard),
            ShardRow.COPY.of(SegmentRow::shard),
            ShardRow.IP.of(SegmentRow::shard),
            column("segment,seg", "segment name", row -> row.segment.name()),
            column("generation,g,gen", "the number in its name", SegmentRow::generation),
            column("docs.count,dc,docsCount", "live documents", row -> row.segment.liveDocuments()),
            column("docs.deleted,dd,docsDeleted", "deleted documents", row -> row.segment.deletedDocuments()),
            column("size,si", "size on disk", row -> new ByteSize(row.segment.sizeInBytes())),
            column("committed,ic,isCommitted", "whether a flush has covered it", row -> row.segment.committed()),
            column("searchable,is,isSearchable", "always true: only those are listed", row -> true),
            column("version,v,ver", "the Lucene version that wrote it", row -> row.segment.luceneVersion()),
            column("compound,ico,isCompound", "whether it is one file", row -> row.segment.compound())));

    /** Lucene names a segment by an underscore and a counter in base 36. */
    private long generation() {
        return Long.parseLong(segment.name().substring(1), Character.MAX_RADIX);
    }
}
