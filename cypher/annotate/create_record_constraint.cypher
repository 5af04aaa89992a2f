// A record says how one text was linked. It is a node of its own, so that the user's node stays as it is.
CREATE CONSTRAINT LinkwalkAnnotated IF NOT EXISTS
FOR (record:LinkwalkAnnotated) REQUIRE (record.kb, record.property, record.node) IS UNIQUE
