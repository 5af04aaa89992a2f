// Writing first makes a second `loader correct` wait. Servers read the rules again when the version changes.
MATCH (pointer:LinkwalkKnowledgeBase {name: $kb})
SET pointer.rules_version = randomUUID()
