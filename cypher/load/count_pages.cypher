MATCH (page:LinkwalkPages)
RETURN count(page)
