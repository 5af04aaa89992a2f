// What the encoder reads of each node: [id, an entity's label, its description, any page's name].
UNWIND $ids AS id
MATCH (page) WHERE id(page) = id
RETURN collect([
  id, CASE WHEN page:LinkwalkEntity THEN page.label END, page.abstract,
  coalesce(page.name, CASE WHEN page.count > 0 THEN page.text END)
])
