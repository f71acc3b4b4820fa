// Turns successive overviews of the cluster into the points of the plots.

/** A node counts from zero at each start, under a new id, so only nodes that are in both overviews are compared. */
export function pointBetween(earlier, later) {
  const before = new Map(earlier.nodes.map((node) => [node.id, node]));
  const perSecond = (counter) =>
    later.nodes
      .filter((node) => before.has(node.id))
      .reduce((sum, node) => sum + node[counter] - before.get(node.id)[counter], 0) /
    ((later.time - earlier.time) / 1000);
  const indexers = later.partitions.flatMap((partition) => partition.indexers);
  return {
    time: later.time,
    writes: perSecond("document_writes"),
    conflicts: perSecond("conflicts"),
    lag: Math.max(0, ...indexers.map((indexer) => indexer.lag ?? 0)),
  };
}
