CALL () { MATCH (change:LinkwalkChange {generation: $generation}) DELETE change }
MATCH (generation:LinkwalkGeneration {id: $generation})
DELETE generation
