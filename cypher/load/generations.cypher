// Every generation, and its part in its knowledge base.
MATCH (generation:LinkwalkGeneration)
OPTIONAL MATCH (pointer:LinkwalkKnowledgeBase {name: generation.kb})
RETURN properties(generation),
       CASE generation.id WHEN pointer.generation THEN 'live' WHEN pointer.previous THEN 'previous' ELSE 'unused' END
ORDER BY generation.kb, generation.created DESC
