"""A bar chart of speed-ups, as SVG."""
from xml.sax.saxutils import escape

from measures import times

LABELS, BARS, LINE, TOP = 190, 400, 20, 36
FOOTNOTE = "Our time for the maze includes writing its very long paths. The A* writes none."


def draw_bars(ratios: dict[str, float]) -> str:
    width, height = LABELS + BARS + 60, TOP + LINE * (len(ratios) + 1) + 10
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="13">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        '<text x="10" y="20" font-weight="bold">'
        "5,000 routes, paths written, on one thread: times faster than a tuned textbook A*</text>",
    ]
    for row, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda item: -item[1])):
        y, length = TOP + row * LINE, round(BARS * ratio / max(ratios.values()))
        parts.append(
            f'<text x="{LABELS - 8}" y="{y + 12}" text-anchor="end">{escape(name)}</text>'
            f'<rect x="{LABELS}" y="{y}" width="{length}" height="15" fill="#2f6fd0"/>'
            f'<text x="{LABELS + length + 6}" y="{y + 12}">{times(ratio)}</text>'
        )
    parts.append(f'<text x="10" y="{height - 12}">{FOOTNOTE}</text>')
    return "\n".join([*parts, "</svg>", ""])
