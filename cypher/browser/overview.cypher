// Each knowledge base, and what its live generation holds.
MATCH (pointer:LinkwalkKnowledgeBase)
MATCH (live:LinkwalkGeneration {id: pointer.generation})
RETURN pointer.name AS kb, live.id AS generation, live.entities AS entities, live.redirects AS redirects,
       live.disambiguations AS disambiguations, live.links AS links, live.embedder AS embedder
ORDER BY kb
