// The one write that makes a generation live. The one it replaces is kept for a rollback.
MATCH (generation:LinkwalkGeneration {id: $generation})
MERGE (pointer:LinkwalkKnowledgeBase {name: generation.kb})
WITH generation, pointer, pointer.generation AS previous
SET pointer.generation = generation.id, pointer.previous = previous,
    pointer.format = generation.format, pointer.normalisation = generation.normalisation
RETURN pointer.generation
