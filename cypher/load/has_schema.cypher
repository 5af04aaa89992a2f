// Every database has the two lookup indexes, and each constraint of the Community Edition has an index.
SHOW INDEXES YIELD type WHERE type <> 'LOOKUP'
RETURN count(*) > 0
