// Up to $limit relationships of these pages. A hub's would not fit one transaction, so this is run until it is done.
UNWIND $ids AS id
MATCH (page)-[link]-() WHERE id(page) = id
WITH DISTINCT link LIMIT $limit
DELETE link
RETURN count(*)
