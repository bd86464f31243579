"""A picture of the dashboard, with real models' recorded MMLU-Pro answers replayed through the server.

python -m benchmarks.dashboard_picture DATA docs/images/dashboard.png

One model is on the team twice, undeclared. The prices are examples, and a recording takes no time to reply.
"""

import argparse
import gzip
import json
import random
from pathlib import Path

from PIL import Image

from tests.support.browser import chromium
from tests.support.server import server_thread
from weighin import Agent

QUESTIONS, REVIEWED_SHARE = 400, 0.8
TEAM = {  # name: the recorded model, and USD per million tokens
    "gemini-1.5-pro": ("gemini-1.5-pro-002", 2.5),
    "gemini-1.5-flash": ("gemini-1.5-flash-002", 0.3),
    "llama-3.1-70b": ("Meta-Llama-3_1-70B-Instruct", 0.9),
    "phi-3-mini": ("Phi-3-mini-4k-instruct", 0.1),
    "mixtral": ("Mixtral-8x7B-Instruct-v0.1", 0.5),
    "mixtral-copy": ("Mixtral-8x7B-Instruct-v0.1", 0.5),
}


def recorded_team(recording):
    return [
        Agent(
            f"recording:{recording}#{model}", name=name, group=name, price={"input": price, "output": price}
        )
        for name, (model, price) in TEAM.items()
    ]


def replay(server, recording):
    chance = random.Random(0)
    with gzip.open(recording / "tasks.jsonl.gz") as lines:
        tasks = chance.sample(list(map(json.loads, lines)), QUESTIONS)
    for task in tasks:
        reply = server.chat(task["prompt"], weighin={"choices": task["choices"]}).json()
        if chance.random() < REVIEWED_SHARE:
            feedback = {"id": reply["weighin"]["id"], "truth": task["gold"]}
            server.http.post("/v1/feedback", json=feedback).raise_for_status()


def photograph(url, picture):
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1240, "height": 800}, device_scale_factor=1.5)
        page.goto(url)
        page.locator("[data-label=Advice]").first.wait_for(timeout=120_000)
        page.screenshot(path=picture, full_page=True)
    with Image.open(picture) as full:
        full.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(picture, optimize=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("picture", type=Path)
    options = parser.parse_args()
    recording = options.data / "recordings" / "mmlu-pro"
    with server_thread(recorded_team(recording), options={"method": "auto", "care": 0.9}) as server:
        replay(server, recording)
        photograph(server.url, options.picture)


if __name__ == "__main__":
    main()
