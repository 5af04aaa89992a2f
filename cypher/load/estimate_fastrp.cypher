// The most heap that GDS expects to need for a graph of this size, with its projection.
CALL gds.fastRP.stream.estimate(
  {nodeCount: $entities, relationshipCount: 2 * $links, nodeProjection: '*', relationshipProjection: '*'},
  {embeddingDimension: $dimensions, concurrency: $threads}
) YIELD bytesMax
RETURN bytesMax
