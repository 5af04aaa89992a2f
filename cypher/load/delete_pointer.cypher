CALL () { MATCH (update:LinkwalkKeptUpdate {kb: $kb}) DELETE update }
MATCH (pointer:LinkwalkKnowledgeBase {name: $kb})
DELETE pointer
