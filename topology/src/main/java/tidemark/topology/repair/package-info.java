/**
 * Detects and repairs what faults in Kafka leave behind: changelogs that have lost their last records, standby stores
 * that compaction has overtaken, and Kafka transactions that never end.
 */
@NullMarked
package tidemark.topology.repair;

import org.jspecify.annotations.NullMarked;
