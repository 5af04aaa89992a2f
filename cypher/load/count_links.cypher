MATCH (:LinkwalkPages)-[link:LINKS_TO]->()
RETURN count(link)
