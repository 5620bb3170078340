"""A client generated from the schema compiles and runs. `make test-typescript` runs this."""

import os
import shutil
import subprocess
from pathlib import Path


def test_a_generated_client(service, memory, tmp_path):
    folder = shutil.copytree(Path(__file__).parent, tmp_path / "client")
    subprocess.run(
        ["npm", "install", "--no-audit", "--no-fund", "--ignore-scripts"], cwd=folder, check=True
    )
    settings = {
        "GRAPHMEM_URL": service.url,
        "GRAPHMEM_KEY": service.key("dana"),
        "REDOCLY_TELEMETRY": "off",
    }
    run = subprocess.run(
        ["npm", "start"], cwd=folder, env=os.environ | settings, capture_output=True, text=True
    )
    assert run.stdout.splitlines()[-2:] == ["[ 'York' ]", "bad_input"], run.stdout + run.stderr
    assert memory.facts(user_id="dana", subject="Acme")[0].object == "40"
