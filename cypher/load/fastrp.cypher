CALL gds.fastRP.stream('LinkwalkPages', {
  embeddingDimension: $dimensions, iterationWeights: [0.0, 1.0, 1.0, 1.0], randomSeed: $seed, concurrency: $threads
})
YIELD nodeId, embedding
WHERE any(value IN embedding WHERE value <> 0)
RETURN nodeId, embedding
