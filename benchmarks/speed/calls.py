"""CPU for each upstream call: `weighin run`, a bare SDK loop, and two similar tools.

python -m benchmarks.speed.calls [--peers PYTHON]

PYTHON has llm-consortium, scikit-learn and llm-council-core. Each side runs as a process, on a few
questions and on many, so that starting up cancels out. The simulated provider counts the calls.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.speed.measure import WEIGHIN, measure, write_rows
from tests.support.cli import write_config
from tests.support.provider import FakeProvider
from tests.support.sums import noisy_sum, sum_question

CONTENDERS = Path(__file__).resolve().with_name("contenders.py")
RUNS = 3


def weighin_run(*flags):
    def command(folder, url, count):
        write_config(folder, url, "abcde", settings="", agent="price = { input = 1, output = 1 }")
        rows = ({"prompt": sum_question(number)[0], "format": "math"} for number in range(count))
        return [*WEIGHIN, "run", write_rows(folder / "rows.jsonl", rows), "--json", *flags]

    return command


def contender(name, python):
    return lambda _folder, url, count: [python, CONTENDERS, name, url, count]


def cost_of(command, step, count):
    with tempfile.TemporaryDirectory() as folder, FakeProvider(step) as provider:
        cost = measure(command(Path(folder), provider.url, count), cwd=folder, env={"HOME": folder})
        stored = sum(file.stat().st_size for file in Path(folder).glob("weighin.db*"))
        return cost.cpu_seconds, len(provider.requests), stored


def marginal(command, step, count):
    """Milliseconds of CPU for a call, and the calls and the stored kilobytes for a question."""
    few = count // 10
    small, large = (cost_of(command, step, n) for n in (few, few + count))
    cpu, calls, stored = (more - less for more, less in zip(large, small, strict=True))
    return 1000 * cpu / calls, calls / count, stored / count / 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers")
    peers = parser.parse_args().peers
    sides = {
        "bare SDK loop": (contender("sdk", sys.executable), noisy_sum, 3000),
        "weighin run": (weighin_run(), noisy_sum, 3000),
        "weighin run --care 1": (weighin_run("--care", "1"), noisy_sum, 3000),
        "weighin run --budget 100": (weighin_run("--budget", "100"), noisy_sum, 3000),
    }
    for name in ("llm-consortium", "llm-council-core") if peers else ():
        sides[name] = (contender(name, peers), "The answer is 42.", 60)
    runs = [{name: marginal(*side) for name, side in sides.items()} for _ in range(RUNS)]
    cpu = {name: median(run[name][0] for run in runs) for name in sides}
    for name, taken in cpu.items():
        ratio, (_, calls, stored) = taken / cpu["bare SDK loop"], runs[0][name]
        question = f"{calls:4.1f} calls and {stored:.1f} kB a question"
        print(f"{name:26} {taken:6.2f} ms a call  {ratio:5.2f}x  {question}")


if __name__ == "__main__":
    main()
