// The generation that a knowledge base points at. With no name: that of `default`, or of the only one.
MATCH (pointer:LinkwalkKnowledgeBase)
WITH collect(pointer) AS pointers
UNWIND [pointer IN pointers WHERE pointer.name = coalesce($kb, 'default') OR ($kb IS NULL AND size(pointers) = 1)] AS pointer
MATCH (generation:LinkwalkGeneration {id: pointer.generation})
RETURN properties(generation)
