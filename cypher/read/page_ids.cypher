// The id of every node of a generation, in lists.
MATCH (page:LinkwalkPages)
RETURN id(page) / 100000 AS part, collect(id(page))
