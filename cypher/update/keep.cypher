CREATE (update:LinkwalkKeptUpdate)
SET update = $properties
