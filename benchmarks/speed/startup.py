"""How long weighin takes to start, beside `import openai`.

python -m benchmarks.speed.startup
"""

import sys
from statistics import median

from benchmarks.speed.measure import WEIGHIN, measure

RUNS = 15
COMMANDS = {
    "import openai": [sys.executable, "-c", "import openai"],
    "import weighin": [sys.executable, "-c", "import weighin"],
    "from weighin import Team": [sys.executable, "-c", "from weighin import Team"],
    "weighin --help": [*WEIGHIN, "--help"],
}

if __name__ == "__main__":
    runs = [{name: measure(command).seconds for name, command in COMMANDS.items()} for _ in range(RUNS)]
    seconds = {name: median(run[name] for run in runs) for name in COMMANDS}
    for name, taken in seconds.items():
        print(f"{name:26} {taken * 1000:5.0f} ms  {taken / seconds['import openai']:.2f}x")
