MATCH (generation:LinkwalkGeneration {id: $generation})
DELETE generation
