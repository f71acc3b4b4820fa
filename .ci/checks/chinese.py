#!/usr/bin/env python3
"""Measures the chinese and pinyin analyzers on house listings, against a substring scan and against pypinyin.

Usage: chinese.py URL HOUSES_NDJSON_GZ
"""

import gzip
import json
import random
import re
import sys

from pypinyin import lazy_pinyin

from listings import Server

TITLES, ESTATES = "check-chinese-titles", "check-chinese-estates"
SAMPLE = 200
PAGE = 10
BATCH = 2000
HAN = re.compile("[\u4e00-\u9fa5]+")
ESTATE_FIELD = {
    "type": "text",
    "analyzer": "chinese",
    "fields": {
        "pinyin": {"type": "text", "analyzer": "pinyin"},
        "suggest": {"type": "completion", "analyzer": "pinyin"},
    },
}
TWO_READINGS = {"银行": "yinhang", "长安": "changan", "朝阳": "chaoyang", "重庆": "chongqing", "闵行": "minhang"}


def load(server, index, field, texts):
    """Indexes each text under its position in the list."""
    server.call("DELETE", f"/{index}?ignore_unavailable=true")
    settings = {"number_of_shards": 1, "max_result_window": len(texts)}
    server.call("PUT", f"/{index}", {"settings": settings, "mappings": {"properties": {"text": field}}})
    for start in range(0, len(texts), BATCH):
        lines = [
            json.dumps(line) + "\n"
            for number, text in enumerate(texts[start : start + BATCH], start)
            for line in ({"index": {"_id": str(number)}}, {"text": text})
        ]
        if server.call("POST", f"/{index}/_bulk", "".join(lines))["errors"]:
            raise RuntimeError(f"{index} refused some of the texts from {start} on")
    server.call("POST", f"/{index}/_refresh")


def match(server, index, field, text, size, **options):
    request = {"query": {"match": {field: text}}, "size": size, "track_total_hits": True, **options}
    return server.call("POST", f"/{index}/_search", request)["hits"]


def draw_words(rng, titles):
    """Stretches of one to four Han characters. Many cross a word boundary, which is harder than whole words."""
    words = {}
    while len(words) < SAMPLE:
        for run in HAN.findall(rng.choice(titles))[:1]:
            length = min(len(run), rng.choice([1, 2, 2, 2, 3, 4]))
            start = rng.randrange(len(run) - length + 1)
            words[run[start : start + length]] = None
    return list(words)


def holders_first(server, titles, word):
    """The share of the titles holding a word that fill the first places, and whether the first page is theirs."""
    holders = {number for number, title in enumerate(titles) if word in title}
    hits = match(server, TITLES, "text", word, len(holders), _source=False)["hits"]
    held = [int(hit["_id"]) in holders for hit in hits]
    return sum(held) / len(holders), all(held[:PAGE])


def check_titles(server, titles):
    load(server, TITLES, {"type": "text", "analyzer": "chinese"}, titles)
    results = [holders_first(server, titles, word) for word in draw_words(random.Random(6), titles)]
    worst = min(share for share, _ in results)
    clean = sum(page for _, page in results)
    yield worst >= 0.99, f"{SAMPLE} words: the worst has {worst:.1%} of its titles found and ranked first"
    yield clean == SAMPLE, f"{SAMPLE} words: {clean} have a first page of titles that hold them"
    for word in ("海景", "海", "3室2厅"):
        share, _ = holders_first(server, titles, word)
        holding = sum(word in title for title in titles)
        total = match(server, TITLES, "text", word, 0)["total"]["value"]
        precise = len(word) > 2 or total <= 2 * holding
        yield share == 1 and precise, f"{word}: {holding} titles hold it, {share:.0%} of them first, {total} hits"


def check_estates(server, estates):
    names = estates + [name for name in TWO_READINGS if name not in estates]
    load(server, ESTATES, ESTATE_FIELD, names)

    def found(field, text, size=PAGE):
        return [hit["_source"]["text"] for hit in match(server, ESTATES, field, text, size)["hits"]]

    def offered(prefix):
        suggest = {"estate": {"prefix": prefix, "completion": {"field": "text.suggest", "size": PAGE}}}
        answer = server.call("POST", f"/{ESTATES}/_search", {"suggest": suggest})
        return [option["text"] for option in answer["suggest"]["estate"][0]["options"]]

    ways = {"match": lambda typed: found("text.pinyin", typed), "completion": offered}
    sample = random.Random(6).sample(estates, SAMPLE)
    for style in ("full pinyin", "initials"):
        for way, search in ways.items():
            missed = [name for name in sample if name not in search(spell(name, style))]
            share = 1 - len(missed) / SAMPLE
            yield share >= 0.98, f"{SAMPLE} estates by {style}, {way}: {share:.1%} in the first {PAGE} {missed or ''}"
    for name, typed in [*TWO_READINGS.items(), ("珠江帝景", "zjdj")]:
        yield all(any(name in text for text in search(typed)) for search in ways.values()), f"{typed} finds {name}"
    for typed in ("新龍城", "新隆城"):
        first = found("text", typed, 5)
        yield "新龙城" in first, f"{typed} gives {first}"
    hits = match(server, ESTATES, "text.pinyin", "dijing", 100, highlight={"fields": {"text.pinyin": {}}})["hits"]
    marked = [hit["highlight"]["text.pinyin"][0].replace("</em><em>", "") for hit in hits]
    yield any(text.startswith("珠江<em>帝景</em>") for text in marked), "dijing marks 帝景 in 珠江帝景"


def spell(name, style):
    """What someone would type: pinyin for Han characters, letters and digits as they are, no punctuation."""
    parts = []
    for run in re.findall(HAN.pattern + "|[A-Za-z0-9]+", name):
        syllables = lazy_pinyin(run) if HAN.match(run) else list(run.lower())
        parts += [syllable[0] if style == "initials" else syllable for syllable in syllables]
    return "".join(parts)


def main(url, path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        houses = [json.loads(line) for line in file]
    server = Server(url)
    results = [
        *check_titles(server, [house["title"] for house in houses]),
        *check_estates(server, sorted({house["estate"] for house in houses})),
    ]
    server.call("DELETE", f"/{TITLES},{ESTATES}")
    for passed, finding in results:
        print("ok    " if passed else "FAILED", finding)
    failed = sum(not passed for passed, _ in results)
    print(f"{len(results) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
