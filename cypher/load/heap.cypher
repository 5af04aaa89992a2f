// Neo4j's largest heap in bytes. GDS spells it like "3572 MiB".
CALL gds.debug.sysInfo() YIELD key, value
WHERE key = 'heapMax'
WITH split(value, ' ') AS parts
RETURN toFloat(parts[0]) * CASE parts[1] WHEN 'TiB' THEN 2 ^ 40 WHEN 'GiB' THEN 2 ^ 30 WHEN 'MiB' THEN 2 ^ 20 ELSE 2 ^ 10 END
