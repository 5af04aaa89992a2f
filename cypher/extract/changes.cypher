// The nodes that each of a generation's later updates has touched.
MATCH (change:LinkwalkChange {generation: $id}) WHERE $after < change.revision <= $to
RETURN change.nodes
