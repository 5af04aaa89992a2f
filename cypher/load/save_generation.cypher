MERGE (generation:LinkwalkGeneration {id: $properties.id})
SET generation += $properties
