MATCH ()-[mention:MENTIONS]->() WHERE mention.linkwalk IS NULL
RETURN true LIMIT 1
