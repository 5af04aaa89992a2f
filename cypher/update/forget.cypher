MATCH (update:LinkwalkKeptUpdate {kb: $kb, id: $id})
DELETE update
RETURN count(*)
