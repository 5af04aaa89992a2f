CALL gds.graph.drop('LinkwalkPages', false) YIELD graphName
RETURN graphName
