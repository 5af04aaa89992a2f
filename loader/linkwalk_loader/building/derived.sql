-- Turns what vocabularies and wikis say into plain facts, and lists what they say is no entity.

CREATE MACRO local_name(iri) AS
    CASE WHEN contains(iri, 'dbpedia.org/resource/') THEN substr(iri, strpos(iri, '/resource/') + 10)
         WHEN contains(iri, '://') OR starts_with(iri, 'file:') OR starts_with(iri, 'urn:')
             THEN regexp_extract(rtrim(iri, '/#'), '[^/#]*$')
         ELSE iri END;
CREATE MACRO namespace(iri) AS
    CASE WHEN contains(iri, 'dbpedia.org/resource/') THEN substr(iri, 1, strpos(iri, '/resource/') + 9)
         ELSE regexp_extract(iri, '^([a-z]+://[^/]*|urn:|file:)') END;
CREATE MACRO foreignness(language) AS
    CASE WHEN language = getvariable('language') OR starts_with(language, getvariable('language') || '-') THEN 0
         WHEN language IN ('', 'mul') THEN 1 ELSE 2 END;

CREATE MACRO is_item(iri) AS starts_with(iri, 'http://www.wikidata.org/entity/');

CREATE TABLE declared AS
SELECT subject AS spelling,
       bool_or(role = 'subclass' OR role = 'type' AND regexp_matches(object, '(Class|Datatype)$')) AS is_class,
       bool_or(role = 'type' AND ends_with(object, '#Concept')) AS is_concept,
       bool_or(role = 'subproperty'
               OR role = 'type' AND regexp_matches(object, '(Property|Ontology|Axiom|ConceptScheme|Collection)$')) AS is_schema
FROM staged WHERE role IN ('subclass', 'subproperty') OR (role = 'type' AND starts_with(object, 'http://www.w3.org/')) GROUP BY 1;
CREATE VIEW named AS SELECT DISTINCT subject AS spelling FROM staged WHERE role IN ('label', 'name');

-- Classes are entities where they are what the source is about: it names more of them than of other things.
-- A condition on a variable is settled before a query runs, which spares a large source the scans of `named`.
SET VARIABLE has_vocabulary = EXISTS (FROM declared WHERE is_class OR is_concept);
CREATE TABLE subject_matter AS
SELECT coalesce(count_if(is_class) > count_if(NOT coalesce(is_class OR is_schema OR is_subset, false)), false) AS classes,
       coalesce(2 * count_if(is_concept) > count_if(NOT coalesce(is_class OR is_schema, false)), false) AS concepts
FROM (
    SELECT *, spelling IN (SELECT object FROM staged WHERE role = 'subset') AS is_subset
    FROM named LEFT JOIN declared USING (spelling) WHERE getvariable('has_vocabulary')
);
SET VARIABLE of_classes = (SELECT classes FROM subject_matter);
SET VARIABLE of_concepts = (SELECT concepts FROM subject_matter);
CREATE TABLE terms AS
SELECT spelling FROM declared
WHERE is_class AND NOT is_schema AND getvariable('of_classes') AND spelling IN (FROM named)
UNION
SELECT spelling FROM live_classes WHERE spelling IN (SELECT object FROM staged WHERE role = 'subclass');

CREATE TABLE retired AS SELECT DISTINCT subject AS spelling FROM staged WHERE role = 'retired' AND lower(object) IN ('true', '1');
CREATE TABLE replacements AS
SELECT subject, min(regexp_replace(object, '^([A-Za-z]+):(\d+)$', 'http://purl.obolibrary.org/obo/\1_\2')) AS object
FROM staged WHERE role = 'replacement' AND subject IN (FROM retired) GROUP BY 1;

CREATE TABLE parents AS
SELECT DISTINCT child, parent, is_instance FROM (
    SELECT subject AS child, object AS parent, role IN ('instance', 'type') AS is_instance FROM staged
    WHERE role IN ('broader', 'instance') OR (role IN ('subclass', 'type') AND object IN (FROM terms))
    UNION ALL
    SELECT object, subject, false FROM staged WHERE role = 'narrower'
) WHERE child <> parent AND child NOT IN (FROM retired);
CREATE TABLE ancestors AS
WITH RECURSIVE reached(class, ancestor) AS (
    SELECT DISTINCT parent, parent FROM parents
    UNION
    SELECT class, parent FROM reached JOIN parents ON child = ancestor AND NOT is_instance
)
FROM reached;
-- A class is of its own type, so that a filter for it keeps it.
CREATE VIEW classes_of AS
SELECT child AS spelling, ancestor FROM parents JOIN ancestors ON class = parent
UNION
SELECT parent, parent FROM parents WHERE NOT is_item(parent);

CREATE TABLE listing_templates AS
WITH RECURSIVE marked(template) AS (
    SELECT subject FROM staged WHERE role = 'listing' AND object = 'template'
    UNION
    SELECT subject FROM staged JOIN marked ON object = template WHERE role = 'template' AND NOT contains(subject, '://')
)
FROM marked;
CREATE TABLE listings AS
SELECT subject FROM staged WHERE role = 'listing' AND object = ''
UNION
SELECT subject FROM staged WHERE role = 'template' AND contains(subject, '://') AND object IN (FROM listing_templates);

CREATE TABLE own_articles AS
SELECT subject AS article, object AS item FROM staged
WHERE role = 'article' AND starts_with(subject, 'https://' || getvariable('wiki') || '.wikipedia.org/');

CREATE TABLE derived AS
SELECT 'link' AS role, child AS subject, parent AS object, NULL::VARCHAR AS language FROM parents
UNION ALL
SELECT 'link', class.subject, filler.object, NULL
FROM staged AS class JOIN staged AS filler ON class.object = filler.subject
WHERE class.role = 'restriction' AND filler.role = 'restriction'
UNION ALL
SELECT 'redirect', subject, object, NULL FROM replacements
UNION ALL
SELECT 'redirect', subject, object, NULL FROM staged WHERE role = 'same_as' AND is_item(subject) AND is_item(object)
UNION ALL
SELECT CASE WHEN subject IN (FROM listings) THEN 'disambiguation' ELSE 'link' END, subject, object, NULL
FROM staged WHERE role = 'listed'
UNION ALL
SELECT 'popularity', object, count(DISTINCT subject)::VARCHAR, '' FROM staged WHERE role = 'article' GROUP BY object
UNION ALL
SELECT 'same_as', item, unnest([article, page_identity(regexp_replace(
    replace(article, '//en.', '//'), '^https(.*?)wikipedia.org/wiki/', 'http\1dbpedia.org/resource/'))]), ''
FROM own_articles;
CREATE VIEW facts AS FROM staged UNION ALL FROM derived;

CREATE TABLE refused AS
SELECT spelling, min(refusal) AS refusal FROM (
    SELECT spelling, 'classes and properties' AS refusal FROM declared
    WHERE is_schema OR (is_class AND NOT is_concept AND spelling NOT IN (FROM terms))
    UNION ALL
    SELECT object, 'subsets' FROM staged WHERE role = 'subset'
    UNION ALL
    SELECT spelling, 'retired terms with no replacement' FROM retired WHERE spelling NOT IN (SELECT subject FROM replacements)
    UNION ALL
    SELECT spelling, 'things that are no concepts of the thesaurus' FROM named
    WHERE getvariable('of_concepts') AND spelling NOT IN (FROM retired)
      AND spelling NOT IN (SELECT spelling FROM declared WHERE is_concept UNION SELECT child FROM parents UNION SELECT parent FROM parents)
    UNION ALL
    SELECT subject, 'articles about items' FROM staged WHERE role = 'article'
    UNION ALL
    -- Disambiguation pages, categories, templates, modules and project pages, with two subclasses that a slice may lack
    SELECT child, 'Wikimedia''s own pages' FROM parents JOIN ancestors ON class = parent
    WHERE is_instance AND is_item(ancestor)
      AND local_name(ancestor) IN ('Q4167410', 'Q4167836', 'Q11266439', 'Q15184295', 'Q14204246', 'Q22808320', 'Q15407973')
    UNION ALL
    SELECT spelling, 'things with no article (--with-article)' FROM named
    WHERE getvariable('with_article') AND spelling NOT IN (SELECT item FROM own_articles)
) GROUP BY 1;

CREATE TABLE closed AS
SELECT namespace(subject) AS namespace FROM staged WHERE role = 'closed'
UNION
SELECT 'http://www.wikidata.org' WHERE EXISTS (FROM staged WHERE role = 'label' AND is_item(subject));

-- The name of each class that something belongs to. Wikidata's best-known ones also count as the usual three types.
CREATE TABLE class_names AS
SELECT ancestor, coalesce(label, live_label, local_name(ancestor)) AS name
FROM (SELECT DISTINCT ancestor FROM ancestors) LEFT JOIN (
    SELECT subject AS ancestor, first(trim(object) ORDER BY role = 'name', foreignness(language), object) AS label
    FROM staged WHERE role IN ('label', 'name') AND subject IN (SELECT ancestor FROM ancestors) GROUP BY 1
) USING (ancestor) LEFT JOIN live_classes ON spelling = ancestor
UNION ALL
SELECT spelling, unnest(live_ancestors) FROM live_classes WHERE spelling NOT IN (SELECT child FROM parents)
UNION ALL
SELECT 'http://www.wikidata.org/entity/' || item, name FROM well_known;
CREATE VIEW class_types AS
SELECT spelling, ancestor, name FROM classes_of JOIN class_names USING (ancestor)
WHERE NOT starts_with(name, 'dbo:') OR spelling IN (SELECT child FROM parents WHERE is_instance);

INSERT INTO refused
SELECT spelling, 'things of other classes (--class)' FROM named
WHERE len(getvariable('classes')) > 0 AND spelling NOT IN (SELECT spelling FROM refused) AND spelling NOT IN (
    SELECT spelling FROM (
        SELECT spelling, unnest([ancestor, local_name(ancestor), replace(local_name(ancestor), '_', ':'), replace(name, 'dbo:', '')]) AS class
        FROM class_types
        UNION ALL
        SELECT subject, unnest([object, local_name(object)]) FROM staged WHERE role = 'type'
    ) WHERE list_contains(getvariable('classes')::VARCHAR[], lower(class))
    UNION
    SELECT subject FROM facts WHERE role IN ('redirect', 'disambiguation')
);

-- What --class and --with-article leave out. Only these name most of the other things in a whole dump.
CREATE TABLE filtered_out AS SELECT spelling FROM refused WHERE contains(refusal, '(--');
