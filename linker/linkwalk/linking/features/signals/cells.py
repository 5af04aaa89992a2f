"""Whether the text states the entity's own values, such as its employer or its state, or others in their place."""

import numpy as np

from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.mentions.nearness import nearest_of_each
from linkwalk.linking.mentions.stating import stated_values, value_phrases
from linkwalk.models.network import Inputs
from linkwalk.runtime.ragged import maxima, numbered, paired

_NAMES = "stated", "stated_nearby", "stated_lag", "contradicted"


def cells(table: FeatureTable) -> Inputs:
    """Describe the values that the text states. One counts more the rarer it is, and the nearer to the name."""
    kb, batch = table.kb, table.batch
    if not kb.entities.has_values:
        return Inputs.zeros(_NAMES, len(table))
    by_value, by_column = value_phrases(kb, batch)
    values, _, closeness, rarity = stated_values(kb, batch, by_value, table.groups, table.entities)
    owners, columns = values.owners, kb.entities.value_columns(table.entities).values.astype(np.int64)
    nearby = maxima(owners, closeness * rarity, len(table))
    own_columns = numbered(paired(owners, columns))[1]
    own_closeness = maxima(own_columns, closeness, len(owners))[own_columns]
    any_closeness = nearest_of_each(by_column, batch.placed, table.groups[owners], columns)[1]
    features = (
        np.log1p(values.totals(rarity * np.sqrt(closeness))),
        nearby,
        nearby - table.best(nearby * table.trust).clip(nearby),
        maxima(owners, any_closeness - own_closeness, len(table)),
    )
    return Inputs(_NAMES, np.column_stack(features).astype(np.float32))
