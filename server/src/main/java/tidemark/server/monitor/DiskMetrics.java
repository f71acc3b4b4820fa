package tidemark.server.monitor;

import static tidemark.server.monitor.MetricFactory.gauge;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import tidemark.server.disk.FolderSize;

/** Metrics for the size of each part of the data folder, and for the free space on its disk. */
final class DiskMetrics implements MultiCollector {
    private static final List<String> PARTS = List.of("kafka", "rocksdb", "lucene", "logs");
    private static final Duration WALK_INTERVAL = Duration.ofSeconds(10);

    private final File data;
    private final Supplier<Map<String, Long>> sizes;

    DiskMetrics(Path folder) {
        data = folder.toFile();
        sizes = Suppliers.memoizeWithExpiration(
                () -> Maps.toMap(PARTS, part -> FolderSize.of(folder.resolve(part))), WALK_INTERVAL);
    }

    @Override
    public MetricSnapshots collect() {
        return MetricSnapshots.of(
                gauge(
                        "tidemark_data_bytes",
                        "Length of the files in each part of the data folder.",
                        "part",
                        sizes.get()),
                gauge("tidemark_disk_free_bytes", "Room left on the data folder's file system.", data.getUsableSpace()),
                gauge("tidemark_disk_size_bytes", "Size of the data folder's file system.", data.getTotalSpace()));
    }
}
