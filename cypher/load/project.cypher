CALL gds.graph.project('LinkwalkPages', 'LinkwalkPages', {LINKS_TO: {orientation: 'UNDIRECTED'}},
                       {readConcurrency: $threads})
YIELD nodeCount
RETURN nodeCount
