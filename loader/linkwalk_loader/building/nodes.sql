-- Gathers all that is known of a range of pages. Lists and texts that are aggregated cannot spill to disk.

INSERT INTO nodes
SELECT page, kind, uri, plain(label), types, plain(abstract), nullif(related, false), popularity, same_as, attributes
FROM (FROM pages WHERE in_range(page))
LEFT JOIN (SELECT page, list_sort(list(plain(name))) AS types FROM types WHERE in_range(page) GROUP BY page) USING (page)
LEFT JOIN (
    SELECT page, substr(min((100 + place)::VARCHAR || abstract), 4) AS abstract FROM abstracts WHERE in_range(page) GROUP BY page
) USING (page)
LEFT JOIN (
    SELECT page, max(try_cast(object AS DOUBLE)) FILTER (role = 'popularity' AND isfinite(try_cast(object AS DOUBLE))) AS popularity,
           list_sort(list_distinct(list(plain(object)) FILTER (role = 'same_as')))[:50] AS same_as,
           list_sort(list_distinct(list(plain(object)) FILTER (role = 'attribute'))) AS attributes
    FROM details WHERE in_range(page) GROUP BY page
) USING (page)
ORDER BY page;
