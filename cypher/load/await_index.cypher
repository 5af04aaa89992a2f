CALL db.awaitIndex('LinkwalkPages_' + $index, 86400)
