"""Requests made from the schema, sound and unsound, get responses that the schema describes."""

import os
import subprocess
import sys
from pathlib import Path

EXAMPLES = os.environ.get("GRAPHMEM_TEST_EXAMPLES", "6")  # for each route
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_schemathesis_finds_no_fault(service, memory, tmp_path):
    memory.add_facts([{"subject": "0", "predicate": "0", "object": "1", "valid_from": 2020}])
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/openapi.json"]
    command += ["--header", f"Authorization: Bearer {service.key()}", "--checks", CHECKS]
    command += ["--phases", "fuzzing", "--max-examples", EXAMPLES, "--seed", "1", "--no-shrink"]
    command += ["--request-timeout", "120", "--suppress-health-check", "all"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
