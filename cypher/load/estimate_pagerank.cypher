// The most heap that GDS expects to need for a graph of this size, with its projection.
CALL gds.pageRank.stream.estimate(
  {nodeCount: $entities, relationshipCount: 2 * $links, nodeProjection: '*', relationshipProjection: '*'},
  {concurrency: $threads}
) YIELD bytesMax
RETURN bytesMax
