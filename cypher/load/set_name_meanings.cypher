// The vector index needs floats, and an extract reads the bytes.
UNWIND range(0, size($ids) - 1) AS i
MATCH (page) WHERE id(page) = $ids[i]
SET page.name_meaning = $meanings[i]
WITH page, i
CALL db.create.setNodeVectorProperty(page, 'vector', $vectors[i])
