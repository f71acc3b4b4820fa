/**
 * Keeps a Lucene index of each shard up to date with the documents changelog. It needs only Kafka and a folder, and
 * everything in the folder can be rebuilt from Kafka.
 *
 * <p>{@code Indexer} runs the consumer. For each assigned partition, a {@code ChangelogFollower} checks that no record
 * is missing, and a {@code PartitionIndex} applies the records to its {@code LuceneShard}s. Every command ends with a
 * marker record in the changelog, and searches only ever see whole commands.
 */
@NullMarked
package tidemark.indexer;

import org.jspecify.annotations.NullMarked;
