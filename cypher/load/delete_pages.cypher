UNWIND $ids AS id
MATCH (page) WHERE id(page) = id
DELETE page
