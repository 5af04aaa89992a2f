"""Words that say little about who is meant, as `linkwalk.text.names.words` spells them. Model-written."""

FUNCTION_WORDS = frozenset(
    """
    the of and for in on at to with by from an
    de du des la le les et en pour sur au aux del las los el para por da do das dos em di della delle dei
    degli per ed der die und fur von zu zur zum im am van voor het och og pa ve na za
    """.split()
)

LEGAL_FORMS = frozenset(
    """
    inc incorporated corp corporation co company cos companies ltd limited llc llp lp lllp pllc plc pc
    gmbh mbh ag kg kgaa ev sa sas sarl srl spa sl sau bv nv ab asa aps oy oyj kk pty pte pvt bhd sdn ltda
    cia cie jsc ojsc pjsc ooo oao zao sro kft zrt
    """.split()
)
