-- Decides which resources are pages, numbers them, and gives each a kind and a label.

CREATE TABLE spellings AS
SELECT spelling, bool_or(described) AS described, bool_or(labelled) AS labelled, bool_or(linking) AS linking,
       spelling AS identity
FROM (
    SELECT subject AS spelling, true AS described, role IN ('label', 'name') AS labelled,
           role IN ('link', 'redirect', 'disambiguation') AS linking
    FROM facts WHERE role NOT IN ('example', 'template', 'listing', 'closed', 'restriction')
    UNION ALL
    SELECT unnest(getvariable('known')::VARCHAR[]), false, true, false
)
GROUP BY spelling;
-- Nearly every target is a subject too, and a join finds those without holding a row for each link.
INSERT INTO spellings
SELECT DISTINCT object, false, false, false, object
FROM facts ANTI JOIN spellings ON object = spelling
WHERE role IN ('link', 'redirect', 'disambiguation') AND subject NOT IN (FROM filtered_out);
UPDATE spellings SET identity = page_identity(spelling) WHERE contains(spelling, '%');

-- A page keeps the spelling that its label came with.
CREATE TABLE resources AS
SELECT identity, identity AS uri, bool_or(labelled) AS labelled, bool_or(described) AS described,
       bool_or(linking) AS linking, namespace(identity) AS namespace
FROM spellings GROUP BY identity;
UPDATE resources SET uri = chosen.spelling
FROM (
    SELECT identity, first(spelling ORDER BY labelled DESC, length(spelling), spelling) AS spelling
    FROM spellings WHERE identity IN (SELECT identity FROM spellings WHERE identity <> spelling)
    GROUP BY identity
) AS chosen
WHERE resources.identity = chosen.identity;

-- A resource with no label is a page only if it lives where the source's subjects do: a home page is not.
CREATE TABLE homes AS
WITH described AS (SELECT DISTINCT namespace FROM resources WHERE (described OR labelled) AND namespace <> '')
SELECT namespace FROM described
WHERE contains(namespace, 'dbpedia.org')
   OR NOT EXISTS (FROM described WHERE contains(namespace, 'dbpedia.org/resource/'));

-- In a release with its labels file, a resource that is only ever linked to is an article that nobody wrote.
CREATE TABLE release AS
SELECT count_if(labelled) >= greatest(0.9 * count(*), 1000) AS has_labels
FROM resources WHERE linking AND ends_with(namespace, 'dbpedia.org/resource/');

CREATE TABLE judged AS
SELECT identity, uri, labelled,
    CASE WHEN refusal IS NOT NULL THEN refusal
         WHEN NOT labelled AND namespace IN (FROM closed) AND identity NOT IN (SELECT subject FROM derived WHERE role = 'redirect')
             THEN if(described AND is_item(identity), 'items with no label in this --language', 'link targets with no article or label')
         WHEN NOT labelled AND (getvariable('of_classes') OR getvariable('of_concepts')) THEN 'addresses outside the graph'
         WHEN regexp_matches(identity, '/(resource|wiki)/(Category|File|Image|Template|Kategorie|Datei|Vorlage|Catégorie|Fichier|Modèle|Categoría|Archivo|Plantilla|Categoria|Ficheiro|Predefinição|Categorie|Bestand|Sjabloon|Kategoria|Plik|Szablon|Категория|Файл|Шаблон|ファイル):[^_]')
             THEN 'Category, File and Template pages'
         WHEN regexp_matches(identity, '(?i)/(resource|wiki)/(Wikipedia|WP|Portal|Help|Special|Draft|Module|MediaWiki|Media|User|Talk|\w+_talk|Wikt|Wiktionary|Wikisource|Wikiquote|Commons):[^_]')
             THEN 'other pages that are no articles'
         WHEN NOT labelled AND NOT linking AND ends_with(namespace, 'dbpedia.org/resource/') AND (FROM release)
             THEN 'link targets with no article'
         WHEN contains(identity, '__') AND regexp_matches(identity, 'dbpedia.org/resource/.*__[0-9]+$')
             THEN 'parts of an infobox'
         WHEN NOT labelled AND namespace = '' THEN 'ids that no list of names has'
         WHEN NOT labelled AND (namespace NOT IN (FROM homes)
             OR (contains(namespace, 'dbpedia.org') AND NOT ends_with(namespace, '/resource/')))
             THEN 'addresses outside the graph'
    END AS verdict
FROM resources LEFT JOIN refused ON spelling = uri;

CREATE TABLE numbered AS
SELECT (row_number() OVER (ORDER BY identity) - 1)::INTEGER AS page, identity, uri FROM judged WHERE verdict IS NULL;
CREATE TABLE page_of AS SELECT spelling, page FROM spellings JOIN numbered USING (identity);

CREATE TABLE pointers AS
SELECT DISTINCT role, source.page AS source, target.page AS target
FROM facts JOIN page_of AS source ON subject = source.spelling JOIN page_of AS target ON object = target.spelling
WHERE role IN ('redirect', 'disambiguation') AND source.page <> target.page;

-- A redirect to a page that was left out leads nowhere, and is still no entity.
CREATE TABLE pointing AS
SELECT role, source FROM pointers
UNION
SELECT role, page FROM facts JOIN page_of ON subject = spelling
WHERE role IN ('redirect', 'disambiguation') AND object NOT IN (SELECT spelling FROM page_of)
UNION
SELECT 'disambiguation', page FROM listings JOIN page_of ON subject = spelling;

CREATE TABLE labels AS
SELECT page, substr(trim(CASE WHEN subject IN (FROM retired) THEN regexp_replace(object, '^obsolete ', '') ELSE object END), 1, 1000) AS label,
       role, row_number() OVER (PARTITION BY page ORDER BY role IN ('alias', 'related'), role = 'name', foreignness(language), object) AS place
FROM facts JOIN page_of ON subject = spelling
WHERE trim(object) <> ''
  AND (role IN ('label', 'alias', 'related') OR (role = 'name' AND NOT contains(subject, 'dbpedia.org/resource/')));

CREATE TABLE pages AS
SELECT page, uri, label IS NOT NULL AS labelled,
       coalesce(label, replace(local_name(identity), '_', ' ')) AS label,
       CASE WHEN page IN (SELECT source FROM pointing WHERE role = 'redirect') THEN 'redirects'
            WHEN page IN (SELECT source FROM pointing) OR ends_with(identity, '_(disambiguation)') THEN 'disambiguations'
            ELSE 'entities' END AS kind,
       uri IN (FROM retired) AS related
FROM numbered LEFT JOIN (FROM labels WHERE place = 1 AND role IN ('label', 'name')) USING (page)
ORDER BY page;

-- An alias becomes a redirect with no URI, numbered after the pages.
CREATE TABLE aliases AS
SELECT ((SELECT count(*) FROM pages) + row_number() OVER (ORDER BY target, label) - 1)::INTEGER AS page, label, target, related
FROM (
    SELECT labels.label, page AS target, bool_and(role = 'related' OR related) AS related FROM labels JOIN pages USING (page)
    WHERE labels.label <> pages.label OR NOT pages.labelled  -- an update may not know the page's real label
    GROUP BY 1, 2
);
INSERT INTO pages SELECT page, NULL, true, label, 'redirects', related FROM aliases ORDER BY page;
INSERT INTO pointers SELECT 'redirect', page, target FROM aliases;
DELETE FROM pointers WHERE role = 'disambiguation' AND source IN (SELECT source FROM pointers WHERE role = 'redirect');

CREATE MACRO is_useful_type(iri) AS
    NOT regexp_matches(iri, '^http://(www\.w3\.org|www\.wikidata\.org|wikiba\.se|dbpedia\.org/class/yago|umbel\.org|www\.ontologydesignpatterns\.org)/');
CREATE MACRO type_name(iri) AS
    CASE WHEN regexp_matches(iri, '^https?://(dbpedia\.org/ontology|schema\.org)/') THEN 'dbo:' ELSE '' END || local_name(iri);
-- These three are sorted, so that nodes.sql can read a range of pages at a time.
CREATE TABLE types AS
SELECT DISTINCT page, name
FROM (
    SELECT subject AS spelling, type_name(object) AS name FROM facts WHERE role = 'type' AND is_useful_type(object)
    UNION ALL
    SELECT spelling, name FROM class_types
    UNION ALL
    -- To be named as a parent takes no type away.
    SELECT spelling, unnest(live_types) FROM live_classes
    WHERE spelling NOT IN (SELECT child FROM parents UNION SELECT subject FROM staged WHERE role = 'type')
) JOIN page_of USING (spelling) ORDER BY page;
CREATE TABLE subclasses AS
SELECT DISTINCT type_name(subject) AS child, type_name(object) AS parent
FROM facts WHERE role = 'subclass' AND is_useful_type(subject) AND is_useful_type(object) AND subject NOT IN (FROM terms);

CREATE TABLE abstracts AS
SELECT page, 10 * foreignness(language) + list_position(['definition', 'abstract', 'long_abstract'], role) AS place,
       substr(object, 1, 500) AS abstract
FROM facts JOIN page_of ON subject = spelling WHERE role IN ('definition', 'abstract', 'long_abstract') ORDER BY page;

CREATE TABLE details AS
SELECT page, role, object FROM facts JOIN page_of ON subject = spelling
WHERE role IN ('popularity', 'attribute') OR (role = 'same_as' AND object <> subject) ORDER BY page;

CREATE TABLE nodes (
    page INTEGER, kind VARCHAR, uri VARCHAR, label VARCHAR, types VARCHAR[], abstract VARCHAR, related BOOLEAN,
    popularity DOUBLE, same_as VARCHAR[], attributes VARCHAR[]
);
CREATE MACRO in_range(page) AS page >= getvariable('first') AND page < getvariable('stop');
-- The bulk importer's files use two control characters, so no text keeps them.
CREATE MACRO plain(text) AS replace(replace(text, chr(0), ' '), chr(30), ' ');

DROP TABLE spellings;
DROP TABLE resources;
DROP TABLE numbered;
DROP TABLE labels;
