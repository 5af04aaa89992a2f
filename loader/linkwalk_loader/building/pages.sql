-- Decides which resources are pages, numbers them, and gives each a kind and a label.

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
         WHEN language = '' THEN 1 ELSE 2 END;

CREATE TABLE spellings AS
SELECT spelling, bool_or(described) AS described, bool_or(labelled) AS labelled, bool_or(linking) AS linking,
       bool_or(vocabulary) AS vocabulary, spelling AS identity
FROM (
    SELECT subject AS spelling, true AS described, role IN ('label', 'name') AS labelled,
           role IN ('link', 'redirect', 'disambiguation') AS linking,
           role = 'subclass' OR (role = 'type' AND starts_with(object, 'http://www.w3.org/')
               AND regexp_matches(object, '(Class|Property|Ontology|ConceptScheme)$')) AS vocabulary
    FROM facts
    UNION ALL
    SELECT object, false, false, false, false FROM facts WHERE role IN ('link', 'redirect', 'disambiguation')
    UNION ALL
    SELECT unnest(getvariable('known')::VARCHAR[]), false, true, false, false
)
GROUP BY spelling;
UPDATE spellings SET identity = page_identity(spelling) WHERE contains(spelling, '%');

-- A page keeps the spelling that its label came with.
CREATE TABLE resources AS
SELECT identity, identity AS uri, bool_or(labelled) AS labelled, bool_or(described) AS described,
       bool_or(linking) AS linking, bool_or(vocabulary) AS vocabulary, namespace(identity) AS namespace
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
SELECT identity, uri,
    CASE WHEN vocabulary THEN 'classes and properties'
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
    END AS refusal
FROM resources;

CREATE TABLE numbered AS
SELECT (row_number() OVER (ORDER BY identity) - 1)::INTEGER AS page, identity, uri FROM judged WHERE refusal IS NULL;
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
WHERE role IN ('redirect', 'disambiguation') AND object NOT IN (SELECT spelling FROM page_of);

CREATE TABLE labels AS
SELECT page, substr(trim(object), 1, 1000) AS label, role,
       row_number() OVER (PARTITION BY page ORDER BY role = 'alias', role = 'name', foreignness(language), object) AS place
FROM facts JOIN page_of ON subject = spelling
WHERE trim(object) <> ''
  AND (role IN ('label', 'alias') OR (role = 'name' AND NOT contains(subject, 'dbpedia.org/resource/')));

CREATE TABLE pages AS
SELECT page, uri, label IS NOT NULL AS labelled,
       coalesce(label, replace(local_name(identity), '_', ' ')) AS label,
       CASE WHEN page IN (SELECT source FROM pointing WHERE role = 'redirect') THEN 'redirects'
            WHEN page IN (SELECT source FROM pointing) OR ends_with(identity, '_(disambiguation)') THEN 'disambiguations'
            ELSE 'entities' END AS kind
FROM numbered LEFT JOIN (FROM labels WHERE place = 1 AND role <> 'alias') USING (page);

-- An alias becomes a redirect with no URI, numbered after the pages.
CREATE TABLE aliases AS
SELECT ((SELECT count(*) FROM pages) + row_number() OVER (ORDER BY target, label) - 1)::INTEGER AS page, label, target
FROM (
    SELECT DISTINCT labels.label, page AS target FROM labels JOIN pages USING (page)
    WHERE labels.label <> pages.label OR NOT pages.labelled  -- an update may not know the page's real label
);
INSERT INTO pages SELECT page, NULL, true, label, 'redirects' FROM aliases;
INSERT INTO pointers SELECT 'redirect', page, target FROM aliases;
DELETE FROM pointers WHERE role = 'disambiguation' AND source IN (SELECT source FROM pointers WHERE role = 'redirect');

CREATE MACRO is_useful_type(iri) AS
    NOT regexp_matches(iri, '^http://(www\.w3\.org|www\.wikidata\.org|dbpedia\.org/class/yago|umbel\.org|www\.ontologydesignpatterns\.org)/');
CREATE MACRO type_name(iri) AS
    CASE WHEN regexp_matches(iri, '^https?://(dbpedia\.org/ontology|schema\.org)/') THEN 'dbo:' ELSE '' END || local_name(iri);
CREATE TABLE types AS
SELECT page, list(DISTINCT type_name(object)) AS types
FROM facts JOIN page_of ON subject = spelling WHERE role = 'type' AND is_useful_type(object) GROUP BY page;
CREATE TABLE subclasses AS
SELECT DISTINCT type_name(subject) AS child, type_name(object) AS parent
FROM facts WHERE role = 'subclass' AND is_useful_type(subject) AND is_useful_type(object);

CREATE TABLE abstracts AS
SELECT page, substr(min(foreignness(language)::VARCHAR || (role <> 'abstract')::INTEGER::VARCHAR || substr(object, 1, 500)), 3) AS abstract
FROM facts JOIN page_of ON subject = spelling WHERE role IN ('abstract', 'long_abstract') GROUP BY page;

DROP TABLE spellings;
DROP TABLE resources;
DROP TABLE numbered;
DROP TABLE labels;
