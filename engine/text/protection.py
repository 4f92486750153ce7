"""Finding the text that must come through a translation unchanged."""

import unicodedata
from collections.abc import Callable, Iterator, Set

import regex

from engine.text.styled import OBJECT
from engine.text.words import UNSPACED, Range

IN_NAME = rf"[\w--[{UNSPACED}]]"
IN_PATH = rf"[{IN_NAME}~$%@+*#&=.-]"
ADDRESS = r"""
    (?i:[a-z]{2,12}://|www\.|mailto:|doi:)[!-~\p{Latin}]*(?:[\p{Latin}\d/=\#_]|(?<=/[^\s(]*\([^\s()]+)\))
  | [\p{Latin}\d._+-]{1,64}@[\p{Latin}\d.-]+\.[A-Za-z]{2,}
"""
# Of a domain or a file. Any short word would also take "pump.then", where a space is missing.
ENDING = (
    "com|org|net|edu|gov|int|info|io|eu|cn|de|fr|uk|jp|ru|(?:doc|xls|ppt|asp)x?|pdf|txt|md|rtf|od[tps]|[ct]sv|xml"
    "|html?|css|js(?:on|p)?|ya?ml|toml|ini|cfg|conf|log|exe|dll|bat|sh|py|java|jar|php|sql|cpp|zip|tar|gz|png"
    "|jpe?g|gif|svg|tiff?|mp[34]|dat|bin|tex"
)
NAME = r"[\w\-&&\p{ASCII}]"
PATH = rf"""
    (?:[A-Za-z]:|%\w+%|\\|{IN_PATH}{{1,64}}+(?=\\\w))\\
        (?:{IN_PATH}+(?:\ [\p{{Lu}}(][\w()]*){{0,3}}\\)*{IN_PATH}*(?<!\.)
  | (?<![^\s(\["'“‘{UNSPACED}])(?:~|\.\.?)?/(?:{IN_PATH}+/)+{IN_PATH}*(?<!\.)
  | (?:{NAME}{{1,64}}+[./]){{0,8}}{NAME}{{2,64}}+\.(?:{ENDING})(?:/{IN_PATH}+)*(?<!\.)(?!{IN_NAME})
"""
PLACEHOLDER = r"""
    [$#%]?\{{1,3}[^{}\n\ufffc]{0,60}\}{1,3} | </?[A-Za-z][\w:.-]{0,40}/?> | %[A-Z_]{2,40}% | \$[A-Z_]{3,40}\b
  | %(?:\d\$|\(\w{1,40}\))?[-+#]?\d{0,2}(?:\.\d)?l{0,2}[sdifuxXg@](?![A-Za-z]) | %\d(?!\d)
"""
IDENTIFIER = r"""
    (?a:_{0,2}[A-Za-z\d]+(?:_{1,2}[A-Za-z\d]+)+_{0,2} | [a-z]{2,}(?:[A-Z][a-z\d]+)+
      | \w[\w.]{0,64}(?=\(\)) | [A-Z]\w{2,64}(?:\.[A-Z]\w{2,64})+ | --[a-z][a-z-]*[a-z])(?:\(\))?
"""
# Capitals and digits, as in M8x20 or AB-1234/5, but no word, as in 10-YEAR.
PART_NUMBER = r"""
    (?=[\dA-Za-z./-]{0,40}\d)(?!(?:\d+[A-Z]{1,3}|[\d./-]+)(?![A-Za-z\d./-]))
    (?:(?:[A-Z]{1,3}(?![A-Z])|[A-Z]{4,}(?=\d)|[a-z](?=\d)|\d+)(?:[./-](?=[A-Z\d]))?){2,20}+(?<![./-])(?!-?[A-Z])
"""
EDGE = r"(?:(?<![\p{Latin}\d_])|(?=[{%$]))"
# Hidden from the model, which would garble them and learn nothing from them.
OPAQUE = regex.compile(rf"(?V1x){EDGE}(?:{ADDRESS}|{PATH}|{PLACEHOLDER}|{IDENTIFIER})")
CODE = regex.compile(
    rf"(?V1x)(?<![\p{{Latin}}\d_])(?:(?:{PART_NUMBER})(?![\p{{Latin}}\d])|[A-Z](?:\+\+|\#)|[@\#][A-Za-z]\w+)"
    r"|[\p{So}\p{Sm}*^\\_--[°\ufffc]]+"
)
HINT_OF_OPAQUE = regex.compile(r"[@\\/{<%$_]|\w\.\w|[a-z][A-Z]|\(\)|--|:\w")
LEAST_HIDDEN_CODE = 6  # A shorter one, such as CO2 or A4, means something to the model.
# An object with room on both sides is a word of its sentence: a field, a formula, a picture of a key.
# Chinese leaves no room, but the words beside it tell.
WORD_OBJECT = regex.compile(
    rf"(?<![^\s\p{{Ps}}\p{{Pi}}\"]){OBJECT}++(?!\w)"
    rf"|(?<=[图圖表式第共]|其中|附录|等于){OBJECT}++|(?<![\w{OBJECT}]){OBJECT}++(?=[为是]|表示)"
)
# A number that names something, and is no decimal.
LABEL = regex.compile(
    r"(?:(?i:\b(?:section|chapter|clause|article|version|release|figure|table|fig\.|abschnitt|kapitel|abb\.))|§|[图表第])"
    r" ?\K\d+(?:\.\d+)+|(?<=\[)\d+(?:,\d+)+(?=\])"
)
WORD_LIKE = regex.compile(rf"(?V1){IN_NAME}+(?:['’-]{IN_NAME}+)*\p{{No}}*|\p{{L}}")
ASCII_CODE = regex.compile(r"(?<![!-~])[(\"']*+\K[!-~]*[^\s.,;:!?)\"'\P{ASCII}]")


def find_opaque(text: str) -> list[Range]:
    """Addresses, paths, placeholders and names from programs."""
    return (
        [found.span() for found in OPAQUE.finditer(text) if found[0]] if HINT_OF_OPAQUE.search(text) else []
    )


def find_codes(text: str) -> Iterator[Range]:
    """Part numbers and symbols."""
    return (found.span() for found in CODE.finditer(text) if not found[0].replace(".", "").isdigit())


def find_labels(text: str) -> Iterator[Range]:
    return (found.span() for found in LABEL.finditer(text))


def whole_words(text: str, ranges: list[Range]) -> list[Range]:
    """With the letters and digits that cling to them. Ranges that touch become one."""
    whole: list[Range] = []
    for start, end in sorted(ranges):
        while start and text[start - 1].isascii() and text[start - 1].isalnum():
            start -= 1
        while end < len(text) and text[end].isascii() and text[end].isalnum():
            end += 1
        if whole and start <= whole[-1][1]:
            start, earlier_end = whole.pop()
            end = max(end, earlier_end)
        whole.append((start, end))
    return whole


def find_word_objects(text: str) -> Iterator[Range]:
    return (found.span() for found in WORD_OBJECT.finditer(text))


def lost_characters(text: str, can_read: Callable[[str], bool]) -> set[str]:
    """Those that the model lacks, or that its tokenizer would flatten, as it does ² and ™."""
    return {
        letter
        for letter in set(text)
        if not letter.isspace() and (not can_read(letter) or _is_flattened(letter))
    }


def _is_flattened(character: str) -> bool:
    if character.isascii() or unicodedata.is_normalized("NFKC", character):
        return False
    return not unicodedata.decomposition(character).startswith("<wide>") and (
        unicodedata.category(character) in ("No", "So", "Sm", "Nl", "Lm")
        or "\U0001d400" <= character <= "\U0001d7ff"
    )


def find_unreadable(text: str, lost: Set[str]) -> list[Range]:
    """Words with a lost character. Neighbours make one range, as the words of a name do."""
    lost = lost - {OBJECT}
    ranges: list[Range] = []
    # One symbol that the model lacks takes all of the unspaced ASCII around it.
    codes = [code for code in ASCII_CODE.finditer(text) if not lost.isdisjoint(code[0])]
    words = (*WORD_LIKE.finditer(text), *(code for code in codes if any(map(str.isalnum, code[0]))))
    for start, end in sorted(word.span() for word in words if not lost.isdisjoint(word[0])):
        if ranges and not text[ranges[-1][1] : start].strip(" "):
            start, earlier_end = ranges.pop()
            end = max(end, earlier_end)
        ranges.append((start, end))
    return ranges
