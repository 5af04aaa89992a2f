// Each pair is a label and its name. Returns the labels that an entity has.
UNWIND $pairs AS pair
MATCH (entity:LinkwalkPages {name: pair[1]}) WHERE entity:LinkwalkEntity AND entity.label = pair[0]
RETURN collect(DISTINCT pair[0])
