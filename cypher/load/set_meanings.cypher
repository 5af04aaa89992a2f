// A meaning has a signed byte for each dimension.
UNWIND range(0, size($ids) - 1) AS i
MATCH (entity) WHERE id(entity) = $ids[i]
SET entity.meaning = $meanings[i]
