MATCH (text:LABEL) WHERE text[$property] IS NOT NULL
RETURN true LIMIT 1
