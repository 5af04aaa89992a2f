MATCH (:LABEL)-[mention {linkwalk: $kb, property: $property}]->() WHERE type(mention) <> $relationship
RETURN elementId(mention)
