// Replaces a knowledge base's rules, ranking and stored updates.
CALL () { MATCH (update:LinkwalkKeptUpdate {kb: $kb}) DELETE update }
MATCH (pointer:LinkwalkKnowledgeBase {name: $kb})
SET pointer.rules = $rules, pointer.rules_format = $format, pointer.ranking = $ranking,
    pointer.rules_version = randomUUID()
FOREACH (properties IN $updates | CREATE (update:LinkwalkKeptUpdate) SET update = properties)
