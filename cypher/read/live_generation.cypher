// The generation that a knowledge base points at. With no name: that of `default`, of the only one, or of $kept.
MATCH (pointer:LinkwalkKnowledgeBase)
WITH collect(pointer) AS pointers
UNWIND [
  pointer IN pointers
  WHERE pointer.name = coalesce($kb, 'default') OR ($kb IS NULL AND (size(pointers) = 1 OR pointer.name = $kept))
] AS pointer
MATCH (generation:LinkwalkGeneration {id: pointer.generation})
RETURN properties(generation), pointer.rules_version ORDER BY pointer.name <> 'default' LIMIT 1
