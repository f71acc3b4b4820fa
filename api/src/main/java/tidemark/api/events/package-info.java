/**
 * The Kafka door: applies each record of the writes topic once, and gives it one record on the results topic. May use
 * Kafka's clients, and REST's parsers and replies; reaches shards only through a journal.
 */
@NullMarked
package tidemark.api.events;

import org.jspecify.annotations.NullMarked;
