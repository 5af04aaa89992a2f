// One that the user has tied to anything stays.
MATCH (resource:LinkwalkResource) WHERE resource.kb = $kb AND NOT (resource)--()
RETURN elementId(resource)
