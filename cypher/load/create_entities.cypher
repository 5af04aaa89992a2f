// Rows are lists, which travel and unpack faster than maps. Ids come back in the order of the rows.
UNWIND $rows AS row
CREATE (page:LinkwalkPages:LinkwalkEntity {
  uri: row[0], label: row[1], key: row[2], name: row[3], grams: row[4], types: row[5], abstract: row[6],
  popularity: row[8], same_as: row[9], attributes: row[10]
})
RETURN collect(id(page))
