MATCH (pointer:LinkwalkKnowledgeBase {name: $kb})
DELETE pointer
