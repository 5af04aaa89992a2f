-- Moves links and anchor texts from redirects to the entities behind them.

-- The depth is bounded because real redirects have cycles.
CREATE TABLE entity_of AS
WITH RECURSIVE reached(page, entity, hops) AS (
    SELECT page, page, 0 FROM pages WHERE kind = 'entities'
    UNION ALL
    SELECT source, entity, hops + 1 FROM reached JOIN pointers ON target = page AND role = 'redirect' WHERE hops < 4
)
SELECT page, min(entity) AS entity FROM reached GROUP BY page;
CREATE TABLE entity_spelled AS SELECT spelling, entity FROM page_of JOIN entity_of USING (page);

CREATE VIEW raw_links AS
SELECT source.entity AS source, target.entity AS target
FROM facts JOIN entity_spelled AS source ON subject = source.spelling
           JOIN entity_spelled AS target ON object = target.spelling
WHERE role IN ('link', 'same_as');

-- Section 5.1: a literal that is the name of one entity is a link to it.
CREATE TABLE literal_links AS
SELECT source.entity AS source, named.entity AS target
FROM facts JOIN entity_spelled AS source ON subject = source.spelling
JOIN (
    SELECT label, min(entity) AS entity FROM pages JOIN entity_of USING (page)
    WHERE label IN (SELECT object FROM facts WHERE role = 'literal')
    GROUP BY label HAVING min(entity) = max(entity)
) AS named ON object = label
WHERE role = 'literal';

CREATE TABLE anchor_texts AS
SELECT object AS text, entity, count(*) AS count
FROM facts JOIN entity_spelled ON subject = spelling WHERE role IN ('anchor', 'example') AND length(object) <= 200 GROUP BY ALL;
-- This is a table of its own, since a filter on a subquery would call the Python function again for each row.
CREATE TABLE anchor_names AS SELECT normalise(text) AS text, entity, sum(count)::BIGINT AS count FROM anchor_texts GROUP BY ALL;
CREATE TABLE anchor_links AS
SELECT (dense_rank() OVER (ORDER BY text) - 1)::INTEGER AS anchor, text, entity, count FROM anchor_names WHERE text <> '';
DROP TABLE anchor_names;
CREATE TABLE anchors AS SELECT anchor, text, sum(count)::BIGINT AS count, NULL::BIGINT AS seen FROM anchor_links GROUP BY ALL;
