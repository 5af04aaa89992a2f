MATCH (pointer:LinkwalkKnowledgeBase {name: $kb}) WHERE pointer.rules IS NOT NULL
RETURN pointer.rules_format, pointer.rules
