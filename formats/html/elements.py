"""What HTML's elements and attributes mean to a translator."""


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


VOID = _names("area base basefont br col embed frame hr img input keygen link meta param source track wbr")
RAW = _names("script style textarea title xmp")
HEADINGS = _names("h1 h2 h3 h4 h5 h6")
ENDING_A_PARAGRAPH = HEADINGS | _names(
    "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure "
    "footer form header hgroup hr li main menu nav ol p pre search section summary table ul xmp"
)
BLOCKS = ENDING_A_PARAGRAPH | _names(
    "body caption colgroup desc foreignobject frameset head html legend noframes optgroup option "
    "tbody td text tfoot th thead title tr"
)
# These stand in a sentence, but any words inside them are their own.
ATOMS = _names("audio button canvas datalist iframe noscript object rt select svg template video")
CODE = _names("code kbd math pre rp rt samp script style textarea tt var xml xmp")
PLAIN_TEXT_ONLY = _names("desc option text title")

_IN_CELL = _names("p li dd dt td th caption colgroup")
IMPLIED_ENDS = dict.fromkeys(ENDING_A_PARAGRAPH, _names("p")) | {
    "body": _names("head"),
    "li": _names("p li"),
    "option": _names("option"),
    "optgroup": _names("option optgroup"),
    "tr": _IN_CELL | {"tr"},
    **dict.fromkeys(("dd", "dt"), _names("p dd dt")),
    **dict.fromkeys(("td", "th"), _IN_CELL),
    **dict.fromkeys(("tbody", "tfoot", "thead"), _IN_CELL | _names("tr tbody tfoot thead")),
}

LABELS = _names(
    "abbr alt aria-description aria-label aria-placeholder aria-roledescription aria-valuetext "
    "label placeholder summary title"
)
BUTTONS = _names("button reset submit")
DESCRIPTIONS = _names(
    "description keywords og:description og:image:alt og:title twitter:description twitter:image:alt "
    "twitter:title"
)


def visible_attributes(name: str, values: dict[str, str]) -> list[str]:
    if name in ("link", "style"):  # Their title names a set of style sheets.
        return []
    visible = [attribute for attribute in values if attribute in LABELS]
    if name == "input" and values.get("type", "").lower() in BUTTONS:
        visible.append("value")
    if name == "meta" and values.get("name", values.get("property", "")).lower() in DESCRIPTIONS:
        visible.append("content")
    return [attribute for attribute in visible if attribute in values]
