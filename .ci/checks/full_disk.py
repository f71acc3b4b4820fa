"""Fills a node's disk, first by writing to the node and then from outside. Usage: full_disk.py URL FOLDER

FOLDER is on the node's file system, which is small and has nothing else on it.
"""

import os
import shutil
import sys
import time
from pathlib import Path

from elasticsearch import ApiError, Elasticsearch

MIB = 1 << 20
client = Elasticsearch(sys.argv[1], max_retries=0, request_timeout=60)
folder = Path(sys.argv[2])
acknowledged = []
assert shutil.disk_usage(folder).total < 1024 * MIB, "this would fill a real disk"


def write():
    """Gives the refusal, or None."""
    name = str(len(acknowledged))
    try:
        client.index(index="blobs", id=name, document={"noise": os.urandom(MIB // 4).hex()})
    except ApiError as refusal:
        return refusal
    acknowledged.append(name)
    return None


def expect_refusal(refusal):
    assert refusal is not None and refusal.status_code == 429, refusal
    assert "disk is nearly full" in refusal.body["error"]["reason"], refusal.body


def expect_nothing_lost():
    client.indices.refresh(index="blobs")
    assert client.count(index="blobs")["count"] == len(acknowledged)
    found = client.mget(index="blobs", ids=acknowledged, source=False)["docs"]
    assert all(document["found"] for document in found)


def fill(path):
    with open(path, "wb", buffering=0) as file:
        try:
            while True:
                file.write(bytes(MIB))
        except OSError:
            pass


client.indices.create(index="blobs", mappings={"properties": {"noise": {"type": "object", "enabled": False}}})
(folder / "room").write_bytes(bytes(100 * MIB))
while (refusal := write()) is None:
    pass
expect_refusal(refusal)
expect_nothing_lost()

fill(folder / "stranger")
time.sleep(7)  # Kafka writes a checkpoint every five seconds.
expect_refusal(write())
expect_nothing_lost()

(folder / "stranger").unlink()
(folder / "room").unlink()
deadline = time.monotonic() + 20
while write() is not None:
    assert time.monotonic() < deadline, "writes did not resume"
    time.sleep(0.1)
expect_nothing_lost()
print(f"full disk: {len(acknowledged)} writes kept, refusals were clear, and writes resumed")
