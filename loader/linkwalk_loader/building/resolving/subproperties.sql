-- Gives names from the subproperties of label and synonym properties. `naming_roles` has the well-known ones at first.

ALTER VIEW staged RENAME TO with_subproperties;
CREATE OR REPLACE TABLE naming_roles AS
WITH RECURSIVE reached(predicate, role) AS (
    SELECT predicate, replace(role, 'label', 'name') FROM naming_roles
    UNION
    SELECT subject, reached.role FROM with_subproperties AS fact JOIN reached ON object = predicate
    WHERE fact.role = 'subproperty'
)
-- Of several roles, 'alias' and 'name' come before 'related'.
SELECT predicate, min(role) AS role FROM reached GROUP BY 1;
CREATE TABLE subproperty_names AS
SELECT property.role, subject, object, split_part(language, ' ', 1) AS language
FROM with_subproperties AS fact JOIN naming_roles AS property ON predicate = split_part(language, ' ', 2)
WHERE fact.role = 'literal';
CREATE VIEW staged AS
FROM with_subproperties WHERE role <> 'literal' OR split_part(language, ' ', 2) NOT IN (SELECT predicate FROM naming_roles)
UNION ALL
FROM subproperty_names;
