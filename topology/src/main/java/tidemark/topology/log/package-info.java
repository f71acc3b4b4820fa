/**
 * Appends commands to the commands topic, and reads that topic and the changelogs outside Kafka Streams. It also holds
 * the settings with which an owner reaches Kafka.
 */
@NullMarked
package tidemark.topology.log;

import org.jspecify.annotations.NullMarked;
