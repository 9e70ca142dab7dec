"""The board as SVG. A step between points is 10 units, and Red's a9 is at the origin."""

GLYPHS = dict(zip("KABNRCPkabnrcp", "帥仕相傌俥炮兵將士象馬車砲卒", strict=True))
FILES = "abcdefghi"
INK, WOOD, RED, MARK = "#3a2a18", "#f0d9a8", "#b3201a", "#1a7fb3"

RANK_LINES = "".join(f"M0 {10 * rank}h80" for rank in range(10))
FILE_LINES = "M0 0v90M80 0v90" + "".join(f"M{10 * x} 0v40m0 10v40" for x in range(1, 8))
PALACES = "M30 0l20 20m0-20l-20 20M30 70l20 20m0-20l-20 20"


def text(x: float, y: float, content: object, size: float, colour: str = INK) -> str:
    """A text with its middle at a point."""
    return f'<text x="{x}" y="{y}" dy=".36em" font-size="{size}" fill="{colour}">{content}</text>'


def draw(pieces: dict[str, str], latest: str | None, flipped: bool) -> str:
    """The picture, with Red at the bottom unless it is flipped."""

    def point(square: str) -> tuple[int, int]:
        x, y = 10 * FILES.index(square[0]), 90 - 10 * int(square[1])
        return (80 - x, 90 - y) if flipped else (x, y)

    parts = [
        f'<rect x="-11" y="-7" width="98" height="108" fill="{WOOD}"/>',
        f'<path d="{RANK_LINES}{FILE_LINES}{PALACES}" stroke="{INK}" stroke-width=".25"/>',
        text(20, 45, "楚 河", 5),
        text(60, 45, "漢 界", 5),
        *(text(point(f"{file}0")[0], 97.5, file, 3) for file in FILES),
        *(text(-8, point(f"a{rank}")[1], rank, 3) for rank in range(10)),
    ]
    for square, size in ((latest[:2], 1.5), (latest[2:], 5.3)) if latest else ():
        x, y = point(square)
        parts.append(f'<circle cx="{x}" cy="{y}" r="{size}" fill="{MARK}"/>')
    for square, letter in pieces.items():
        (x, y), colour = point(square), RED if letter.isupper() else INK
        disc = f'<circle cx="{x}" cy="{y}" r="4.4" fill="#fff8e6" stroke="{colour}"/>'
        parts.append(f"<g><title>{letter} {square}</title>{disc}")
        parts.append(text(x, y, GLYPHS[letter], 5.6, colour) + "</g>")
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-11 -7 98 108" width="392" height="432"'
        f' font-family="serif" text-anchor="middle" stroke-width=".4">{"".join(parts)}</svg>'
    )
