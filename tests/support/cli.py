"""Running the real command."""

import json
import subprocess
import sys
from dataclasses import dataclass

COMMAND = [sys.executable, "-m", "weighin"]


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


def weighin(*arguments, cwd, input="", **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], cwd=cwd, input=input, capture_output=True, text=True, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    return Result(done.returncode, done.stdout, done.stderr)


def write_config(folder, url, names="abc", settings='method = "majority"', agent="price = 0"):
    agents = (
        f'[[agents]]\nname = "{name}"\nmodel = "{name}"\nbase_url = "{url}"\n{agent}\n' for name in names
    )
    (folder / "weighin.toml").write_text("\n".join([settings, *agents]))


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
