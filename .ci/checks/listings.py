#!/usr/bin/env python3
"""Loads house listings on 1 and on 4 shards, and compares filtered, sorted searches with a plain scan of the file.

Usage: listings.py URL HOUSES_NDJSON_GZ
"""

import gzip
import http.client
import json
import random
import sys
import urllib.parse

SEARCHES = 150
BATCH = 2000
KEYWORDS = ["id", "estate", "city", "district", "neighbourhood", "layout", "orientation", "decoration"]
NUMBERS = ["rooms", "area", "price", "unit_price", "total_floors", "year_built"]
MAPPING = {
    "properties": {
        **{field: {"type": "keyword"} for field in KEYWORDS},
        **{field: {"type": "double" if field in ("area", "price") else "integer"} for field in NUMBERS},
        "title": {"type": "text"},
        "held_five_years": {"type": "boolean"},
        "seen": {"type": "date"},
        "line": {"type": "integer"},
    }
}


class Server:
    def __init__(self, url):
        self.connection = http.client.HTTPConnection(urllib.parse.urlsplit(url).netloc, timeout=60)

    def call(self, method, path, body=None):
        text = body if body is None or isinstance(body, str) else json.dumps(body)
        self.connection.request(method, path, text and text.encode(), {"Content-Type": "application/json"})
        reply = self.connection.getresponse()
        answer = json.load(reply)
        if reply.status != 200:
            raise RuntimeError(f"{method} {path} gave {reply.status}: {answer}")
        return answer


def values(house, field):
    value = house.get(field)
    return value if isinstance(value, list) else [] if value is None else [value]


def random_condition(rng, houses):
    """A query, and the same test in Python."""
    like, other = rng.choice(houses), rng.choice(houses)
    kind = rng.choice(["term", "terms", "range", "range", "prefix", "match", "seen", "exists"])
    if kind in ("term", "terms"):
        field = rng.choice(["city", "district", "layout", "orientation", "rooms", "held_five_years"])
        wanted = values(like, field) + values(other, field)
        if kind == "term" and wanted:
            return {"term": {field: wanted[0]}}, lambda house: wanted[0] in values(house, field)
        return {"terms": {field: wanted}}, lambda house: any(value in wanted for value in values(house, field))
    if kind in ("range", "seen"):
        field = "seen" if kind == "seen" else rng.choice(NUMBERS)
        bounds = sorted(values(like, field) + values(other, field))
        if bounds:
            low, high = bounds[0], bounds[-1]
            query = {"range": {field: {"gte": low, "lt": high}}}
            return query, lambda house: any(low <= value < high for value in values(house, field))
    if kind == "prefix":
        start = like["estate"][:1]
        return {"prefix": {"estate": start}}, lambda house: house["estate"].startswith(start)
    characters = [character for character in like["title"] if "\u4e00" <= character <= "\u9fa5"]
    if kind == "match" and characters:
        character = rng.choice(characters)
        return {"match": {"title": character}}, lambda house: character in house["title"]
    return {"exists": {"field": "year_built"}}, lambda house: bool(values(house, "year_built"))


def in_order(houses, keys):
    for field, order in reversed(keys):
        pick = max if order == "desc" else min
        present = [house for house in houses if values(house, field)]
        present.sort(key=lambda house: pick(values(house, field)), reverse=order == "desc")
        houses = present + [house for house in houses if not values(house, field)]
    return houses


def random_search(rng, houses):
    """A request, with the total and the page that it must give."""
    required = [random_condition(rng, houses) for _ in range(rng.randint(1, 2))]
    excluded = [random_condition(rng, houses) for _ in range(rng.randint(0, 1))]
    fields = rng.sample(NUMBERS + ["estate", "orientation", "seen"], rng.randint(1, 2)) + ["line"]
    keys = [(field, rng.choice(["asc", "desc"])) for field in fields]
    start, size = rng.choice([0, 0, 7, 200]), rng.choice([1, 10, 50])
    request = {
        "query": {"bool": {"filter": [query for query, _ in required], "must_not": [query for query, _ in excluded]}},
        "sort": [{field: order} for field, order in keys],
        "from": start,
        "size": size,
        "track_total_hits": True,
    }
    matching = [
        house
        for house in houses
        if all(test(house) for _, test in required) and not any(test(house) for _, test in excluded)
    ]
    return request, len(matching), in_order(matching, keys)[start : start + size]


def load(server, index, shards, houses):
    server.call("PUT", f"/{index}", {"settings": {"number_of_shards": shards}, "mappings": MAPPING})
    for start in range(0, len(houses), BATCH):
        lines = [
            json.dumps(line, ensure_ascii=False) + "\n"
            for house in houses[start : start + BATCH]
            for line in ({"index": {"_id": str(house["line"])}}, house)
        ]
        if server.call("POST", f"/{index}/_bulk", "".join(lines))["errors"]:
            raise RuntimeError(f"{index} refused some of the listings from line {start} on")
    server.call("POST", f"/{index}/_refresh")


def main(url, path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        houses = [{**json.loads(text), "line": line} for line, text in enumerate(file)]
    rng = random.Random(2)
    searches = [({"track_total_hits": True, "size": 0}, len(houses), [])]
    searches += [random_search(rng, houses) for _ in range(SEARCHES)]
    server = Server(url)
    passed = failed = 0
    for shards in (1, 4):
        index = f"check-listings-{shards}"
        server.call("DELETE", f"/{index}?ignore_unavailable=true")
        load(server, index, shards, houses)
        for request, total, page in searches:
            hits = server.call("POST", f"/{index}/_search", request)["hits"]
            if hits["total"]["value"] == total and [hit["_source"] for hit in hits["hits"]] == page:
                passed += 1
            else:
                failed += 1
                print(f"{index}: {json.dumps(request, ensure_ascii=False)}")
                print(f"  expected {total} hits, lines {[house['line'] for house in page]}")
                print(f"  got {hits['total']['value']} hits, lines {[hit['_id'] for hit in hits['hits']]}")
        server.call("DELETE", f"/{index}")
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
