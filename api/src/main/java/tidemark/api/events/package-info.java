/**
 * Takes writes as Kafka events. Each record of the writes topic is applied once, and gets one record on the results
 * topic.
 *
 * <p>This package may use Kafka's clients. It reaches the shards only through a journal.
 */
@NullMarked
package tidemark.api.events;

import org.jspecify.annotations.NullMarked;
