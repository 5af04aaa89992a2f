MATCH (update:LinkwalkKeptUpdate {kb: $kb})
RETURN properties(update) ORDER BY update.created
