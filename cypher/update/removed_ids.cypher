// The pages that an update has removed, and that are yet to be deleted. As in read/page_ids.cypher.
MATCH (page:LinkwalkRemoved:LinkwalkPages)
RETURN 0, collect(id(page))
