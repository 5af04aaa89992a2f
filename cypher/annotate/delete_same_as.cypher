MATCH ()-[same:SAME_AS {linkwalk: $kb, update: $update}]->()
DELETE same
RETURN count(*)
