"""GPT-2 in JupyterLab, from running the cell to all 144 heads painted: `show` beside BertViz's model view.

Needs `pip install -r tests/benchmarks/requirements.txt`, `python -m model.pretrained gpt2`, and npm for the
scripts that BertViz would take from a CDN.
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from model.pretrained.catalogue import MODELS
from model.pretrained.store import find
from model.pretrained.tokens import speller
from tests import driver, jupyter
from tests.benchmarks.bertviz_race import PACKAGES, SCRIPTS, sentence_of

GOALS = {12: 5, 64: 30}
"""How many times faster to be, by tokens."""
LONGEST = 512
FILES = {"d3": "d3/dist/d3.min.js", "jquery": "jquery/dist/jquery.min.js", "require": "requirejs/require.js"}
SETUP = """from bertviz import model_view
from transformers import AutoModel, AutoTokenizer
import torch
from labs import show

model = AutoModel.from_pretrained({folder!r}, attn_implementation="eager")
tokenizer = AutoTokenizer.from_pretrained({folder!r})"""
RUN = """ids = tokenizer.encode({text!r}, return_tensors="pt")
with torch.no_grad():
    attentions = model(ids, output_attentions=True).attentions
tokens = tokenizer.convert_ids_to_tokens(ids[0])
"""
RACES = {
    "the model runs in the cell": (
        "show(model, {text!r}, tokenizer=tokenizer)",
        RUN + "model_view(attentions, tokens)",
    ),
    "the weights are ready": ("show(attentions, tokens)", "model_view(attentions, tokens)"),
}

PAINTED = 'new Promise((done) => requestAnimationFrame(() => scheduler.postTask(done, { priority: "user-blocking" })))'
# Both clocks start at the command that Shift+Enter gives, and stop after the frame that shows the heads.
TIME_CELL = f"""async (source) => {{
  const notebook = jupyterapp.shell.currentWidget.content;
  notebook.activeCellIndex = 1;
  const cell = notebook.activeCell;
  cell.model.clearExecution();
  cell.model.sharedModel.setSource(source);
  await new Promise((done) => setTimeout(done, 600));
  const ours = () => [...cell.outputArea.node.querySelectorAll("div")].find((one) => one.shadowRoot)?.shadowRoot;
  const picture = () => cell.node.querySelector("#vis svg") ?? ours();
  const start = performance.now();
  jupyterapp.commands.execute("notebook:run-cell");
  // Polling would take time from the kernel.
  await new Promise((done) => {{
    const changes = new MutationObserver(() => picture() && done(changes.disconnect()));
    changes.observe(cell.outputArea.node, {{ childList: true, subtree: true }});
  }});
  await {PAINTED};
  return [performance.now() - start, picture().querySelectorAll("line, .tiles ~ [data-head]").length];
}}"""
SET_CELL = "(source) => jupyterapp.shell.currentWidget.content.widgets[2].model.sharedModel.setSource(source)"
TIME_HEAD = f"""async (button, action) => {{
  const root = button.getRootNode();
  const start = performance.now();
  button.dispatchEvent(new PointerEvent(action, {{ pointerType: "mouse", bubbles: true }}));
  while (action === "click" && !root.querySelector(".coarse.unseen")) await new Promise((done) => setTimeout(done));
  await {PAINTED};
  return performance.now() - start;
}}"""


def serve_their_scripts(page):
    """From the disk, so that BertViz waits for no network."""
    if not (SCRIPTS / "node_modules" / "requirejs").exists():
        subprocess.run(
            [shutil.which("npm") or sys.exit("needs npm"), "install", "--prefix", SCRIPTS, *PACKAGES], check=True
        )
    page.add_script_tag(path=SCRIPTS / "node_modules" / FILES["require"])
    page.route(
        "https://cdnjs.cloudflare.com/**",
        lambda route: route.fulfill(path=SCRIPTS / "node_modules" / FILES[Path(route.request.url).name.split(".")[0]]),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--tokens", type=int, nargs="+", choices=[*GOALS, LONGEST], default=[*GOALS, LONGEST])
    options, choose = parser.parse_args(), random.Random(0)
    local = find(MODELS["gpt2"]) or sys.exit("needs `python -m model.pretrained gpt2`")
    cells, missed = [SETUP.format(folder=str(local.folder)), "", ""], False
    with (
        tempfile.TemporaryDirectory() as folder,
        driver.chromium() as browser,
        jupyter.lab(browser, Path(folder), cells, threads=2, viewport={"width": 1366, "height": 1200}) as notebook,
    ):
        page = notebook.page

        def timed(cell, tokens):
            text = sentence_of(tokens, choose, speller(local))
            if "{text" not in cell:
                page.evaluate(SET_CELL, RUN.format(text=text))
                notebook.run(2)
            milliseconds, count = page.evaluate(TIME_CELL, cell.format(text=text))
            assert count == (144 if cell.startswith("show") else 144 * tokens**2), count
            return milliseconds

        serve_their_scripts(page)
        notebook.run(0)
        whole = RACES["the model runs in the cell"]
        print(
            "The first figure, which loads its scripts: {:,.0f} ms, and BertViz's {:,.0f} ms\n".format(
                *(timed(cell, 12) for cell in whole)
            )
        )
        print("| Tokens | When | BertViz | Glassformer | Times faster | Goal |\n|---|---|---|---|---|---|")
        for tokens in (tokens for tokens in GOALS if tokens in options.tokens):
            times = {when: [timed(cell, tokens) for _ in range(options.repeats)] for when, (cell, _) in RACES.items()}
            for when, (_, theirs) in RACES.items():
                # At 64 tokens BertViz takes many seconds.
                bertviz = median(timed(theirs, tokens) for _ in range(options.repeats if tokens < 64 else 1))
                middle, goal = median(times[when]), GOALS[tokens]
                missed |= bertviz / middle < goal
                spread = f"{middle:.0f} ms ({min(times[when]):.0f} to {max(times[when]):.0f})"
                print(
                    f"| {tokens} | {when} | {bertviz:,.0f} ms | {spread} | {bertviz / middle:.1f} | {goal} |",
                    flush=True,
                )
        if LONGEST in options.tokens:
            print(f"\nAt {LONGEST} tokens, the picture: {median(timed(whole[0], LONGEST) for _ in range(3)):,.0f} ms")
            for name, action in ("hover a head", "pointerenter"), ("lock a head, with its exact weights", "click"):
                page.locator(".thumbnails").dispatch_event("pointerleave")
                heads = (page.locator(f'[data-head="decoder.3.self.{number}"]') for number in range(options.repeats))
                print(f"  {name}: {median(head.evaluate(TIME_HEAD, action) for head in heads):.0f} ms")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
