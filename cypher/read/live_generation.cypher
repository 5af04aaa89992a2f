// The generation that a knowledge base points at.
MATCH (pointer:LinkwalkKnowledgeBase {name: $kb})
MATCH (generation:LinkwalkGeneration {id: pointer.generation})
RETURN properties(generation)
