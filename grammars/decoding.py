"""Bytes of a user's file to text."""

import re

# A short file says little about its encoding, and Excel's plain "CSV" is by far the commonest after UTF-8.
HEAD_STARTS = {"cp1252": 0.035, "mac-roman": 0.024}
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "mac-roman", "gb18030", "big5"),
    *(f"cp{page}" for page in (1250, 1251, 1252, 1253, 1254, 1255, 1256)),
)


def decoded(content: bytes) -> str:
    """With \\n for every line end. Raises ValueError for what is not text."""
    import chardet  # only here: most hosts have no file to read

    readings = chardet.detect_all(
        content, ignore_threshold=True, max_bytes=len(content) + 1, compat_names=False, include_encodings=ENCODINGS
    )
    encoding = max(readings, key=lambda one: one["confidence"] + HEAD_STARTS.get(one["encoding"] or "", 0))["encoding"]
    if encoding is None or content.startswith(b"{\\rtf"):
        raise ValueError("is not plain text")
    return re.sub(r"\r\n?", "\n", content.decode(encoding, "replace"))
