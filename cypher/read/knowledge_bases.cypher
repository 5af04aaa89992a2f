MATCH (pointer:LinkwalkKnowledgeBase)
RETURN pointer.name AS name ORDER BY name
