// A resource stands for an entity that is no node of the user's graph.
CREATE CONSTRAINT LinkwalkResource IF NOT EXISTS
FOR (resource:LinkwalkResource) REQUIRE (resource.kb, resource.uri) IS UNIQUE
