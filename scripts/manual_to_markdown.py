"""Writes the manuals as Markdown in docs/reference/. With --check, fails if that is out of date.

mandoc parses them. Its own Markdown has a word to a line and quotations for lists, so this goes by
its HTML.
"""
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Iterator
from xml.etree.ElementTree import Element, fromstring

ROOT = Path(__file__).resolve().parents[1]
PAGES = {
    "blurpath(1)": ("command.md", "The command"),
    "blurpath(5)": ("files.md", "Pictures, job files and results"),
    "blurpath-maps(5)": ("maps.md", "Real units, coordinates and other formats"),
    "blurpath-rules(5)": ("rules.md", "The exact rules"),
}
BLOCKS = {"section", "h1", "h2", "p", "div", "pre", "dl", "ul", "ol", "table"}
WIDTH = 100
GLUE = "\0"  # a space at which no line may break


def sentence_case(heading: str) -> str:
    if not heading.isupper():
        return heading
    return heading.capitalize().replace("Csv", "CSV").replace("json", "JSON")


def link_to(heading: str) -> str:
    return f"[{sentence_case(heading)}](#{heading.lower().replace(' ', '-')})"


def plain(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def escaped(text: str | None) -> str:
    return re.sub(r"([*<\\`]|(?<!\w)_|\](?=\())", r"\\\1", text or "")


def phrase(element: Element) -> str:
    kind, text = element.get("class"), plain(element)
    if kind == "Sx":
        return link_to(text).replace(" ", GLUE)
    if kind == "Xr" and text in PAGES:
        return f"[{text}]({PAGES[text][0]})"
    if element.tag == "code" or kind == "Pa":
        return f"`{text}`".replace(" ", GLUE)
    return f"*{text}*" if element.tag in ("i", "var") else inline(element)


def inline(element: Element) -> str:
    parts = [escaped(element.text), *(phrase(child) + escaped(child.tail) for child in element)]
    return " ".join("".join(parts).split()).replace("``", "")


def paragraph(text: str, indent: int) -> Iterator[str]:
    """A line must not start with what Markdown would take for a list or a heading."""
    text = re.sub(r" (?=([-+#>]|\d+[.)]) )", GLUE, " ".join(text.split()))
    if text:
        yield textwrap.fill(text, WIDTH - indent, break_long_words=False, break_on_hyphens=False)


def item(marker: str, body: Element, indent: int, lead: str = "") -> str:
    text = "\n\n".join(contents(body, indent + len(marker), lead))
    return marker + textwrap.indent(text, " " * len(marker)).lstrip()


def table(element: Element) -> str:
    rows = [[inline(cell) for cell in row] for row in element.iter("tr")]
    rows.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def block(element: Element, indent: int) -> Iterator[str]:
    tag, kind = element.tag, element.get("class", "")
    if tag in ("h1", "h2"):
        yield f"{'#' * (int(tag[1]) + 1)} {sentence_case(plain(element))}"
    elif tag == "pre":
        yield "```\n" + "".join(element.itertext()).strip("\n") + "\n```"
    elif kind == "Nm" or (tag == "div" and [child.tag for child in element] == ["code"]):
        yield f"```\n{textwrap.fill(plain(element), WIDTH - indent)}\n```"
    elif tag == "table":
        yield table(element)
    elif tag == "dl":
        pairs = zip(element[::2], element[1::2])
        yield from (item("- ", body, indent, f"**{inline(term)}**: ") for term, body in pairs)
    elif tag in ("ul", "ol"):
        markers = ["- " if tag == "ul" else f"{i + 1}. " for i in range(len(element))]
        items = [item(marker, body, indent) for marker, body in zip(markers, element)]
        yield ("\n" if "Bl-compact" in kind else "\n\n").join(items)
    else:
        yield from contents(element, indent)


def contents(element: Element, indent: int, lead: str = "") -> Iterator[str]:
    text = lead + escaped(element.text)
    for child in element:
        if child.tag in BLOCKS:
            yield from paragraph(text, indent)
            yield from block(child, indent)
        text = ("" if child.tag in BLOCKS else text + phrase(child)) + escaped(child.tail)
    yield from paragraph(text, indent)


def convert(manual: str, title: str) -> str:
    source = "man/" + manual.replace("(", ".").rstrip(")")
    html = subprocess.check_output(["mandoc", "-Thtml", "-Ofragment", ROOT / source], text=True)
    sections = list(fromstring(f"<body>{html}</body>").iterfind("div/section"))[1:-1]
    links = " · ".join(link_to(plain(part[0])).replace(" ", GLUE) for part in sections)
    body = [text for part in sections for text in contents(part, 0)]
    note = f"<!-- `make reference` writes this from {source}. -->"
    return (
        "\n\n".join([f"{note}\n# {title}", *paragraph(links, 0), *body]).replace(GLUE, " ") + "\n"
    )


def main() -> None:
    for manual, (name, title) in PAGES.items():
        page, text = ROOT / "docs/reference" / name, convert(manual, f"{title}: {manual}")
        if "--check" not in sys.argv:
            page.write_text(text, encoding="utf-8")
        elif page.read_text(encoding="utf-8") != text:
            sys.exit(f"docs/reference/{name} differs from the manual; run `make reference`")


if __name__ == "__main__":
    main()
