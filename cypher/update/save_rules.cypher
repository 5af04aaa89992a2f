MATCH (pointer:LinkwalkKnowledgeBase {name: $kb})
SET pointer.rules = $rules, pointer.rules_format = $format
