"""Photographs lessons: `python -m tests.screenshots FOLDER heads "masks?mask=false" --looks en-light zh-dark-phone`."""

import argparse
import re
from pathlib import Path
from urllib.parse import parse_qsl

from tests.driver import LAPTOP, PHONE, Visitor, chromium, serve


def photograph(visitor, address, file, whole):
    path, _, query = address.partition("?")
    visitor.open(path.strip("/"), **dict(parse_qsl(query)))
    if whole:
        height = visitor.page.locator(".stMain").evaluate("main => main.scrollHeight")
        visitor.page.set_viewport_size({**visitor.page.viewport_size, "height": height})
    visitor.draw_charts().settle().page.screenshot(path=file)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("addresses", nargs="+")
    parser.add_argument("--looks", nargs="+", default=["en-light"], help="en or zh, light or dark, and maybe phone")
    parser.add_argument("--whole", action="store_true", help="the whole lesson, not only its first screen")
    arguments = parser.parse_args()
    with serve() as server, chromium() as browser:
        for look in arguments.looks:
            language, scheme, *phone = look.split("-")
            for address in arguments.addresses:
                visitor = Visitor(
                    browser, server.url, locale=language, color_scheme=scheme, viewport=PHONE if phone else LAPTOP
                )
                file = (
                    arguments.folder / f"{re.sub(r'[^a-z0-9]+', '-', address)[:40].strip('-') or 'overview'}-{look}.png"
                )
                try:
                    photograph(visitor, address, file, arguments.whole)
                except AssertionError:
                    print(server.log.read_text())
                    raise
                print(file)
                visitor.context.close()


if __name__ == "__main__":
    main()
