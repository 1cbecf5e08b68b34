"""Draws each engine's time as a multiple of tickbox's."""

from html import escape

COLOURS = ["#e8590c", "#f7b58c", "#1c7ed6", "#74c0fc", "#868e96", "#ced4da", "#37b24d"]
LEFT, WIDTH, BAR = 90, 620, 12


def draw(times: dict[str, dict[str, float]]) -> str:
    """`times` holds ms a tick by game, then by engine; the first engine is the unit."""
    engines = list(next(iter(times.values())))
    parts = []

    def text(x: float, y: float, words: str) -> None:
        parts.append(f'<text x="{x:.0f}" y="{y:.0f}">{escape(words)}</text>')

    def bar(x: float, y: float, width: float, engine: str) -> None:
        colour = COLOURS[engines.index(engine) % len(COLOURS)]
        size = f'width="{width:.1f}" height="{BAR - 2}"'
        parts.append(f'<rect x="{x:.0f}" y="{y:.0f}" {size} fill="{colour}"/>')

    text(10, 20, "CPU time of a tick, each game on its own scale (shorter is faster)")
    y = 36
    for game, row in times.items():
        text(10, y + BAR * len(engines) / 2, game)
        for engine, ms in row.items():
            width = (WIDTH - 200) * ms / max(row.values())
            bar(LEFT, y, width, engine)
            text(
                LEFT + width + 6, y + BAR - 3, f"{engine}: {ms:.3g} ms, {ms / row[engines[0]]:.1f}x"
            )
            y += BAR
        y += BAR
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH}" height="{y}" '
        'font-family="sans-serif" font-size="11" fill="#212529">\n'
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )
