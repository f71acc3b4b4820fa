"""Imports a real CSV file as it is, searches it, and takes it through export and import: transfer.py URL houses-raw.csv"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from elasticsearch import Elasticsearch

url, table = sys.argv[1:]
launcher = Path(__file__).parents[2] / "bin" / "tidemark"
client = Elasticsearch(url)


def tidemark(*arguments):
    return subprocess.run([launcher, *arguments, "--url", url], check=True, stdout=subprocess.PIPE).stdout


def found(**search):
    return [hit["_id"] for hit in client.search(index="raw", size=300, **search)["hits"]["hits"]]


def documents(export):
    return {line["_id"]: line["_source"] for line in map(json.loads, export.splitlines())}


with open(table, encoding="utf-8-sig", newline="") as lines:
    rows = {row["hhid"]: row for row in csv.DictReader(lines)}
prices = {hhid: float(row["total_price"]) for hhid, row in rows.items()}

print(tidemark("import", table, "--index", "raw", "--id-field", "hhid").decode())
assert client.count(index="raw")["count"] == len(rows) == 285

near_metro = {hhid for hhid, row in rows.items() if "地铁" in row["title"]}
assert near_metro and set(found(query={"match": {"title": "地铁"}})[: len(near_metro)]) == near_metro

in_range = found(query={"range": {"total_price": {"gte": 300, "lte": 1000}}}, sort="total_price:desc")
assert in_range and [prices[hhid] for hhid in in_range] == sorted(
    (p for p in prices.values() if 300 <= p <= 1000), reverse=True
)

exported = tidemark("export", "--index", "raw")
with tempfile.NamedTemporaryFile(suffix=".ndjson") as file:
    file.write(exported)
    file.flush()
    tidemark("import", file.name, "--index", "raw-again")
assert documents(exported).keys() == rows.keys()
assert documents(tidemark("export", "--index", "raw-again")) == documents(exported)

client.indices.delete(index="raw,raw-again")
print(f"{len(rows)} documents; {len(near_metro)} near the metro; {len(in_range)} in the price range")
