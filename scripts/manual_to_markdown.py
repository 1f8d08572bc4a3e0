"""Writes the manuals as Markdown in docs/reference/. With --check, fails if that is out of date."""
import html
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = {
    "1": ("command.md", "The command: blurpath(1)"),
    "5": ("files.md", "Maps, job files and results: blurpath(5)"),
}


def link_to(heading: str) -> str:
    return f"[{heading}](#{heading.lower().replace(' ', '-')})"


def unescaped(markdown: str) -> str:
    return html.unescape(markdown.replace("\\", ""))


def convert(section: str, title: str) -> str:
    source = f"man/blurpath.{section}"
    text = subprocess.check_output(["mandoc", "-T", "markdown", ROOT / source], text=True)
    body = text[text.index("# NAME") : text.rstrip().rindex("\n")]  # less its header and footer
    body = re.sub(r"&#\d{3,};", lambda entity: html.unescape(entity[0]), body)
    # Inside a list, mandoc turns an example into a quotation.
    body = re.sub(r"^> > (\{.*)", lambda line: f"> `{unescaped(line[1])}`", body, flags=re.M)
    contents = [link_to(heading) for heading in re.findall(r"^# (.*)", body, re.M)[1:-1]]
    for heading in re.findall(r"^#+ (.*)", body, re.M):
        body = re.sub(rf"(?<!\*)\*{heading}\*", link_to(heading), body)
    for other, (name, _) in PAGES.items():
        body = body.replace(f"blurpath({other})", f"[blurpath({other})]({name})")
    note = f"<!-- `make reference` writes this from {source}. -->"
    body = re.sub(r"^#", "##", body, flags=re.M)
    return f"{note}\n# {title}\n\n" + " ·\n".join(contents) + f"\n\n{body}"


def main() -> None:
    for section, (name, title) in PAGES.items():
        page, text = ROOT / "docs/reference" / name, convert(section, title)
        if "--check" not in sys.argv:
            page.write_text(text, encoding="utf-8")
        elif page.read_text(encoding="utf-8") != text:
            sys.exit(f"docs/reference/{name} differs from the manual; run `make reference`")


if __name__ == "__main__":
    main()
