// One node per link text. It has no `name`, which keeps it out of the full-text index.
UNWIND $rows AS row
CREATE (anchor:LinkwalkPages:LinkwalkAnchor {text: row[0], key: row[1], count: row[2], seen: row[3]})
RETURN collect(id(anchor))
