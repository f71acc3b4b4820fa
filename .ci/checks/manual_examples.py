#!/usr/bin/env python3
"""Runs the tutorial's shell commands, and the Python and JavaScript programs of the page on clients, as a reader would.

The node must not have had write events yet, because the tutorial reads the first result on their topic.

Usage: manual_examples.py URL REDIS_PORT KAFKA_ADDRESS REDIS_CLI NODE_MODULES
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

URL, REDIS_PORT, KAFKA_ADDRESS, REDIS_CLI, NODE_MODULES = sys.argv[1:]
GUIDES = Path(__file__).resolve().parents[2] / "docs/guides"
ADDRESSES = {"localhost:9200": urlsplit(URL).netloc, "-p 6379": f"-p {REDIS_PORT}", "localhost:9092": KAFKA_ADDRESS}
INTERPRETERS = {
    "sh": ["bash", "-e", "-c"],
    "python": [sys.executable, "-c"],
    "js": ["node", "--input-type=module", "-e"],
}


def blocks(page):
    """Returns the language and the text of each fenced block of a guide."""
    return re.findall(r"^```(\w+)\n(.*?)^```$", (GUIDES / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def run(language, code):
    """Runs a block against the node under test, and returns what it printed."""
    for default, actual in ADDRESSES.items():
        code = code.replace(default, actual)
    done = subprocess.run(
        [*INTERPRETERS[language], code],
        cwd=Path(NODE_MODULES).parent,  # Node looks for the imported client from here.
        env=os.environ | {"PATH": f"{Path(REDIS_CLI).parent}:{os.environ['PATH']}"},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    if done.returncode != 0:
        sys.exit(f"FAILED\n{code}\n{done.stderr}")
    return done.stdout


def shortened(answer, shown):
    """Drops the fields of an answer that the page leaves out."""
    if isinstance(answer, dict) and isinstance(shown, dict):
        return {name: shortened(value, shown[name]) for name, value in answer.items() if name in shown}
    return answer


def expect(code, printed, shown):
    if printed != shown:
        sys.exit(f"FAILED\n{code}\nprinted {printed!r}\nbut the page shows {shown!r}")


def check_tutorial():
    code = printed = None
    for language, text in blocks("tutorial.md"):
        if language == "sh":
            code, printed = text, run(language, text)
        elif language == "json":
            shown = json.loads(text)
            expect(code, shortened(json.loads(printed), shown), shown)
        else:
            expect(code, printed, text)


def check_clients():
    page = dict(blocks("clients.md"))
    for language in ("python", "js"):
        expect(page[language], run(language, page[language]), page["text"])


check_tutorial()
check_clients()
# Later checks use the same node.
run("sh", "curl --fail -X DELETE localhost:9200/homes,reservations,rentals,leases; redis-cli -p 6379 DEL homes:sold")
print("The tutorial and the client examples print what their pages show")
