// GDS stops after 20 iterations unless told otherwise. Pages with no link keep 0.15 and are left out.
CALL gds.pageRank.stream('LinkwalkPages', {
  dampingFactor: 0.85, tolerance: 0.0001, maxIterations: 1000, concurrency: $threads
})
YIELD nodeId, score
WHERE score > 0.150001
WITH nodeId / 50000 AS batch, collect(nodeId) AS ids, collect(score) AS scores
RETURN ids, scores
