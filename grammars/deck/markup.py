"""Takes off what an editor, a checklist or a web page put around the cards."""

import html
import re
import unicodedata

LIST_MARK = re.compile(
    r"^\s*(?:(?:[-*+\u2022\u2013]|[0-9]+[.)])\s+(?:\[[ xX]?\]\s*)?|\[[ xX]?\]\s+|[\u2610-\u2612]\s*|<li\b)"
)
RULE = re.compile(r"[\s|:]*([-=_*~\u2014])(?:[\s|:]*\1){2,}[\s|:]*")  # an underline, or the line under a table's head
ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")
_BLOCKS = "li|p|div|tr|ul|ol|table|tbody|thead|html|body|br|h[1-6]"
_UNSEEN = re.compile(r"(?is)<(head|style|script|title|h[1-6])\b[^<>]*+>[^\0]{0,20000}?</\1>|<![^<>]*+>")
_TAG = re.compile(
    rf"(?i)</?(?:{_BLOCKS}|td|th|span|font|a|b|i|u|em|strong|mark|small|code|img|input|label|meta)\b[^<>]*+>"
)
_EMPHASIS = re.compile(r"(\*\*|__|[*_`])(\w(?:.*\w)?)\1|\[([^][]+)\]\([^()]*\)")


def without_page(text: str) -> str:
    """A web page's headings go, and each of its items gets a line."""
    text = _UNSEEN.sub(lambda found: "\n" * found[0].count("\n"), text) if text.count("<") < 50_000 else text
    return re.sub(r"(?i)(?:</(?:li|p|div|tr)>|<br ?/?>)(?=[^\S\n]*+[^\s,;\"])", "\n", text)


def plain(cell: str) -> str:
    text = ENTITY.sub(lambda found: html.unescape(found[0]), _TAG.sub("", cell))
    text = LIST_MARK.sub("", " ".join(unicodedata.normalize("NFC", text).split()))
    emphasised = _EMPHASIS.fullmatch(text)
    return (emphasised[2] or emphasised[3]) if emphasised else text
