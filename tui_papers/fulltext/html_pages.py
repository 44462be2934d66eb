"""What a web page says of itself: where its paper is, which version of it that is, and whether it is all there.

LaTeXML converts LaTeX to HTML, and its CSS classes start with `ltx_`.
"""

import re
from typing import Any

_ARXIV_VERSION = r"((?:[0-9]{4}\.[0-9]{4,5}|[a-z-]{2,20}/[0-9]{7})v[0-9]{1,3})"
_MIN_MISSING_CITATIONS = 5


def main_content(page: Any) -> Any:
    """The element that holds the paper: LaTeXML's document, or the innermost article with most of the text."""

    def text_length(element: Any) -> int:
        return sum(len(text) for text in element.xpath(".//p/text()"))

    # arXiv gives LaTeXML's class for the paper to its own banner and footer too.
    if marked := page.xpath("//*[contains(@class, 'ltx_document')]")[:50]:
        return max(marked, key=lambda part: (part.tag == "article", text_length(part)))
    half = text_length(page) / 2
    parts = page.xpath("//article | //main | //*[@role='main']")[:50]
    return next((part for part in reversed(parts) if text_length(part) > half), page)


def arxiv_version(page: Any) -> str:
    """The id and version in arXiv's stamp on the page, or else in its base address; "" if there is neither."""
    stamp, base = page.xpath("string(//*[@id='watermark-tr'])"), page.xpath("string(//base/@href)")
    found = re.search(f"arXiv:{_ARXIV_VERSION}", stamp) or re.search(f"/html/{_ARXIV_VERSION}", base)
    return found[1] if found else ""


def damage(page: Any) -> str:
    """What a failed conversion from LaTeX has left out of the page, as a clause; "" if nothing shows."""
    if page.xpath("//*[contains(@class, 'ltx_ERROR')][contains(., 'had a Fatal error')]"):
        return "its conversion failed, and it may be cut short"
    missing_citations = page.xpath("count(//*[contains(@class, 'ltx_missing_citation')])")
    if missing_citations >= _MIN_MISSING_CITATIONS and not page.xpath("//*[contains(@class, 'ltx_bibitem')]"):
        return "it lacks its references, and may be cut short"
    return ""
