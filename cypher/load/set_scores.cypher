// An embedding is little-endian float32 bytes: a list of floats decodes a hundred times slower.
UNWIND range(0, size($ids) - 1) AS i
MATCH (entity) WHERE id(entity) = $ids[i]
SET entity.pagerank = $pageranks[i], entity.embedding = $embeddings[i]
