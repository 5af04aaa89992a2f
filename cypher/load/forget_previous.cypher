MATCH (pointer:LinkwalkKnowledgeBase {name: $kb})
REMOVE pointer.previous
