"""Films the README's animation, in which switches are flipped: `python -m tests.animation`."""

from io import BytesIO

from PIL import Image

from tests.driver import ROOT, Visitor, chromium, serve

FILES = {"en": "switches.webp", "zh": "switches.zh.webp"}
MOVES = 8
POINTER = """([x, y]) => {
  window.pointer ??= document.body.appendChild(document.createElement("div"));
  pointer.style.cssText = `position: fixed; z-index: 999; left: ${x - 15}px; top: ${y - 15}px; padding: 12px;
    border: 3px solid #a8480a; border-radius: 50%; background: #e69a4a66; pointer-events: none`;
}"""


def film(visitor):
    """Pictures, each with its milliseconds."""
    page, at = visitor.open("heads").page, (1240, 330)

    def picture():
        return Image.open(BytesIO(page.screenshot())).convert("RGB")

    page.evaluate(POINTER, at)
    yield picture(), 1600
    for switch in "positions", "scale":
        box = page.locator(f"[data-switch={switch}] input").bounding_box()
        start, at = at, (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for move in range(1, MOVES + 1):
            page.evaluate(POINTER, [a + (b - a) * move / MOVES for a, b in zip(start, at, strict=True)])
            yield picture(), 40 if move < MOVES else 400
        for milliseconds in 2800, 1000:
            visitor.flip(switch)
            yield picture(), milliseconds


def main():
    with serve() as server, chromium() as browser:
        for language, name in FILES.items():
            (first, *rest), times = zip(*film(Visitor(browser, server.url, locale=language)), strict=True)
            first.save(ROOT / "docs" / name, save_all=True, append_images=rest, duration=times, quality=88, kmax=0)


if __name__ == "__main__":
    main()
