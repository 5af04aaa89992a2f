"""The kinds of HTML element, by how a browser lays out their text."""

# It puts no space at the edges of these.
INLINE = "a abbr b bdi big cite code del dfn em font i ins mark s small span strong sub sup time tt u var wbr".split()
LINES = """address article aside br caption dd details div dt fieldset figcaption footer form header hr legend li main
    nav option section table td th tr""".split()
PARAGRAPHS = "blockquote dl figure h1 h2 h3 h4 h5 h6 ol p pre title ul".split()
