"""GPT-2, from a new sentence to all 144 heads painted: /pretrained beside BertViz's model view.

Needs `pip install -r tests/benchmarks/requirements.txt`, `python -m model.pretrained gpt2`, and npm for the
scripts that BertViz would take from a CDN.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from threading import Thread

import torch

from model.pretrained.catalogue import MODELS
from model.pretrained.store import find
from model.pretrained.tokens import speller
from tests import driver
from tests.benchmarks.sentences import ENGLISH
from tests.benchmarks.timing import THINKING_MS, click, time_action

GOALS = {12: 5, 32: 10, 64: 30}
"""How many times faster to be, by tokens."""
LONGEST = 256
SCRIPTS = Path(tempfile.gettempdir()) / "glassformer-bertviz"
PACKAGES = ["d3@5.7.0", "jquery@2.1.4", "requirejs@2.3.6"]
LOCAL = {"d3.min": "/d3/dist/d3.min", "jquery.min": "/jquery/dist/jquery.min"}
HEADS = '[data-view="pretrained.heads"]'

# As in a notebook that has shown a view before, the libraries are already loaded. The clock stops as it does for us.
SHOW = """async (sentence) => {
  const start = performance.now();
  const html = await (await fetch("/", { method: "POST", body: sentence })).text();
  document.body.append(document.createRange().createContextualFragment(html));
  while (!document.querySelector("#vis svg")) await new Promise((done) => setTimeout(done));
  await new Promise((done) => requestAnimationFrame(() => scheduler.postTask(done, { priority: "user-blocking" })));
  return [performance.now() - start, document.querySelectorAll("#vis line").length];
}"""


def sentence_of(tokens, choose, spelling):
    text = " ".join(choose.choice(part) for _ in range(tokens) for part in ENGLISH)
    text = spelling.decode(spelling.encode(text).ids[:tokens])
    assert len(spelling.encode(text).ids) == tokens
    return text


@contextmanager
def bertviz_server(local):
    """Answers a sentence with BertViz's own HTML, made as its README shows."""
    from bertviz import model_view
    from transformers import AutoModel, AutoTokenizer

    if not (SCRIPTS / "node_modules" / "requirejs").exists():
        subprocess.run(
            [shutil.which("npm") or sys.exit("needs npm"), "install", "--prefix", SCRIPTS, *PACKAGES], check=True
        )
    model = AutoModel.from_pretrained(local.folder, attn_implementation="eager")
    tokenizer = AutoTokenizer.from_pretrained(local.folder)

    class Handler(SimpleHTTPRequestHandler):
        @torch.inference_mode()
        def do_POST(self):
            ids = tokenizer.encode(self.rfile.read(int(self.headers["Content-Length"])).decode(), return_tensors="pt")
            attentions = model(ids, output_attentions=True).attentions
            html = model_view(attentions, tokenizer.convert_ids_to_tokens(ids[0]), html_action="return").data
            html = re.sub(r"<script src=.*?</script>", "", html, count=1)
            html = re.sub(r"https://cdnjs[^']*/(\w+\.min)", lambda found: LOCAL[found[1]], html)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(html.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=SCRIPTS / "node_modules")) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def time_bertviz(browser, url, text, tokens):
    """In a fresh tab, which is closed again so that its work never slows the next measurement."""
    visitor = driver.Visitor(browser, url)
    visitor.page.goto(f"{url}/requirejs/")
    visitor.page.add_script_tag(url="/requirejs/require.js")
    visitor.page.evaluate(SHOW, "Warm up")
    visitor.page.evaluate("document.body.replaceChildren()")
    visitor.page.wait_for_timeout(THINKING_MS)
    milliseconds, lines = visitor.page.evaluate(SHOW, text)
    assert lines == 144 * tokens**2 and not visitor.problems, (lines, visitor.problems)
    visitor.context.close()
    return milliseconds


def time_ours(visitor, text):
    field = visitor.page.locator(f"{HEADS} [data-control=sentence] input")
    field.fill(text)
    milliseconds = time_action(visitor.page, lambda: field.press("Enter"), "keydown", f"{HEADS} .forecast")
    assert visitor.settle().page.locator(".tiles ~ [data-head]").count() == 144
    return milliseconds


def time_first_flip(visitor, text):
    time_ours(visitor, text)
    milliseconds = time_action(visitor.page, click(visitor.page, "[data-switch=scale]"), "click", f"{HEADS} .forecast")
    visitor.settle().flip("scale")
    return milliseconds


def smoothness(visitor, repeats):
    page, times = visitor.page, {"hover a head": [], "lock a head": [], "its exact numbers": [], "hover a cell": []}
    for number in range(repeats):
        head, other = (f'[data-head="decoder.{layer}.self.{number % 12}"]' for layer in (3, 7))
        times["hover a head"].append(
            time_action(page, page.locator(head).hover, "pointerover", ".head-name", pause=200)
        )
        times["lock a head"].append(time_action(page, click(page, head), "click", head, pause=200))
        visitor.settle()
        times["its exact numbers"].append(time_action(page, click(page, other), "click", ".arithmetic"))
        point = partial(
            visitor.settle().page.locator(f"{HEADS} .matrix").hover, position={"x": 200 + 9 * number, "y": 300}
        )
        times["hover a cell"].append(time_action(page, point, "pointermove", f"{HEADS} .matrix", pause=200))
    return {name: median(found) for name, found in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats, choose = parser.parse_args().repeats, random.Random(0)
    local = find(MODELS["gpt2"]) or sys.exit("needs `python -m model.pretrained gpt2`")
    fresh = partial(sentence_of, choose=choose, spelling=speller(local))
    missed = False
    with driver.serve() as server, bertviz_server(local) as theirs, driver.chromium() as browser:
        visitor = driver.Visitor(browser, server.url).open("pretrained", model="gpt2")
        visitor.view("pretrained.heads").wait_for()
        print("| Tokens | BertViz | Glassformer | Times faster | Goal |\n|---|---|---|---|---|")
        for tokens, goal in GOALS.items():
            texts = [fresh(tokens) for _ in range(repeats)]
            pairs = [(time_ours(visitor, text), time_bertviz(browser, theirs, text, tokens)) for text in texts]
            ours, bertviz = [pair[0] for pair in pairs], median(pair[1] for pair in pairs)
            missed |= bertviz / median(ours) < goal
            spread = f"{median(ours):.0f} ms ({min(ours):.0f} to {max(ours):.0f})"
            print(f"| {tokens} | {bertviz:,.0f} ms | {spread} | {bertviz / median(ours):.1f} | {goal} |", flush=True)
        flip = median(time_first_flip(visitor, fresh(12)) for _ in range(repeats))
        print(f"\nAt 12 tokens, a first flip of a switch: {flip:.0f} ms")
        longest = median(time_ours(visitor, fresh(LONGEST)) for _ in range(repeats))
        print(f"At {LONGEST} tokens, a new sentence: {longest:.0f} ms")
        for name, milliseconds in smoothness(visitor, repeats).items():
            print(f"  {name}: {milliseconds:.0f} ms")
        print(f"Server memory: {server.megabytes():,} MB")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
