// A row if a generation is live or is kept for a rollback. One that is neither may be half deleted.
MATCH (pointer:LinkwalkKnowledgeBase)
WHERE $generation IN [pointer.generation, pointer.previous]
RETURN 1
