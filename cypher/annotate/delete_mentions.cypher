UNWIND $nodes AS node
MATCH (text) WHERE elementId(text) = node
MATCH (text)-[mention:MENTIONS {linkwalk: $kb, property: $property}]->()
DELETE mention
