#!/usr/bin/env python3
"""Drives a node with the official Python client that the interpreter has: 7.17, 8 or 9.

Every version runs the everyday calls and the helpers. Version 9 also runs the DSL, and the two loads on one document.

Usage: python_client.py URL
"""

import sys
import traceback
import warnings
from concurrent.futures import ThreadPoolExecutor

import elasticsearch
from elasticsearch import ConflictError, Elasticsearch, NotFoundError, RequestError, helpers

URL = sys.argv[1]
MAJOR = elasticsearch.__version__[0]
THREADS = 16
HOMES = [{"number": n, "district": ["朝阳", "海淀", "东城"][n % 3], "price": 300 + n} for n in range(1200)]
MAPPINGS = {"properties": {"district": {"type": "keyword"}, "price": {"type": "integer"}}}


def connect(**options):
    # A retry would hide a failure, and could count an increment twice.
    return Elasticsearch(URL, max_retries=0, **options)


def equal(found, expected):
    if found != expected:
        raise AssertionError(f"expected {expected!r}, found {found!r}")


def refused(kind, call, **arguments):
    try:
        call(**arguments)
    except kind:
        return
    raise AssertionError(f"expected {kind.__name__} from {call.__name__}({arguments})")


def load(es, index):
    es.indices.create(index=index, mappings=MAPPINGS, settings={"number_of_shards": 2})
    actions = ({"_index": index, "_id": home["number"], "_source": home} for home in HOMES)
    equal(helpers.bulk(es, actions, refresh=True), (len(HOMES), []))


def scan(es, index):
    return sorted((hit["_source"] for hit in helpers.scan(es, index=index, size=250)), key=lambda home: home["number"])


def on_every_thread(work):
    with ThreadPoolExecutor(THREADS) as pool:
        for done in [pool.submit(work, connect()) for _ in range(THREADS)]:
            done.result()


def a_document_is_written_read_updated_and_deleted(es, index):
    key = {"index": index, "id": "a/中 b+c%"}
    equal(es.ping(), True)
    first = es.index(**key, document={"title": "朝南两居", "price": 520})
    equal((first["result"], first["_id"]), ("created", key["id"]))
    equal(es.update(**key, doc={"price": 499})["_version"], 2)
    equal(es.get(**key)["_source"], {"title": "朝南两居", "price": 499})
    equal(es.mget(index=index, body={"ids": [key["id"], 7]})["docs"][1]["found"], False)
    refused(ConflictError, es.create, **key, document={})
    refused(ConflictError, es.index, **key, document={}, version=1)
    refused(ConflictError, es.get, **key, version=1)
    refused(RequestError, es.index, **key, document={"price": "cheap"})
    equal(es.delete(**key, version=2)["result"], "deleted")
    equal(bool(es.exists(**key)), False)
    refused(NotFoundError, es.get, **key)


def the_bulk_helpers_report_each_bad_item_alone(es, index):
    load(connect(http_compress=True), index)
    actions = [
        {"_index": index, "_op_type": "update", "_id": 0, "doc": {"price": 1}},
        {"_index": index, "_op_type": "create", "_id": 1, "price": 2},
        {"_index": index, "_id": 2, "price": "cheap"},
        {"_index": index, "_op_type": "delete", "_id": 3},
    ]
    results = helpers.streaming_bulk(es, actions, raise_on_error=False)
    equal([next(iter(item.values()))["status"] for _, item in results], [200, 409, 400, 200])
    equal(all(ok for ok, _ in helpers.parallel_bulk(es, HOMES, index=index, chunk_size=100)), True)
    es.indices.refresh(index=index)
    equal(es.count(index=index)["count"], 2 * len(HOMES) - 1)


def scan_and_reindex_carry_every_document(es, index):
    load(es, index)
    equal(scan(es, index), HOMES)
    equal(helpers.reindex(es, index, index + "-copy")[0], len(HOMES))
    es.indices.refresh(index=index + "-copy")
    equal(scan(es, index + "-copy"), HOMES)


def read_modify_write_from_16_threads_loses_no_update(es, index):
    key = {"index": index, "id": "counter"}
    es.index(**key, document={"n": 0})

    def add_ten(client):
        added = 0
        while added < 10:
            seen = client.get(**key)
            unchanged = {"if_seq_no": seen["_seq_no"], "if_primary_term": seen["_primary_term"]}
            try:
                client.index(**key, **unchanged, document={"n": seen["_source"]["n"] + 1})
                added += 1
            except ConflictError:
                pass

    on_every_thread(add_ten)
    last = es.get(**key)
    equal((last["_source"]["n"], last["_version"]), (10 * THREADS, 10 * THREADS + 1))


def scripted_increments_from_16_clients_never_conflict(es, index):
    key = {"index": index, "id": "counter"}
    es.index(**key, document={"n": 0})

    def add_a_thousand(client):
        for _ in range(1000):
            client.update(**key, script={"source": "ctx._source.n += params.step", "params": {"step": 1}})

    on_every_thread(add_a_thousand)
    equal(es.get(**key)["_source"]["n"], 16_000)


def a_dsl_document_saves_updates_and_notices_a_stale_copy(es, index):
    from elasticsearch.dsl import Document, Integer, Keyword, Text, connections

    class Home(Document):
        title = Text(fields={"raw": Keyword()})
        price = Integer()

        class Index:
            name = index
            settings = {"number_of_shards": 2}

    connections.add_connection("default", es)
    Home.init()
    Home.init()
    equal(Home(meta={"id": 7}, title="sunny flat", price=520).save(), "created")
    mine, stale = Home.get(7), Home.get(7)
    equal(mine.update(price=499), "updated")
    stale.price = 540
    refused(ConflictError, stale.save)
    mine.update(script="ctx._source.price -= params.cut", cut=9, refresh=True)
    equal([home and home.price for home in Home.mget([7, 8])], [490, None])
    equal([home.price for home in Home.search().query("match", title="sunny")], [490])
    Home.get(7).delete()
    equal(bool(Home.exists(7)), False)


def the_dsl_searches_aggregates_iterates_and_deletes(es, index):
    from elasticsearch.dsl import Search

    load(es, index)
    cheap = Search(using=es, index=index).filter("range", price={"lt": 330})
    page = cheap.sort("-price")[:3]
    page.aggs.bucket("districts", "terms", field="district").metric("top", "max", field="price")
    found = page.execute()
    equal([hit.price for hit in found], [329, 328, 327])
    buckets = {bucket.key: (bucket.doc_count, bucket.top.value) for bucket in found.aggregations.districts}
    equal(buckets, {"朝阳": (10, 327), "海淀": (10, 328), "东城": (10, 329)})
    equal(cheap.count(), 30)
    equal(sorted(hit.number for hit in Search(using=es, index=index).iterate()), list(range(len(HOMES))))
    equal(cheap.delete().deleted, 30)


def main():
    # The 7.17 client warns of its own older spellings, which newer clients still take.
    warnings.simplefilter("ignore", DeprecationWarning)
    checks = [
        a_document_is_written_read_updated_and_deleted,
        the_bulk_helpers_report_each_bad_item_alone,
        scan_and_reindex_carry_every_document,
    ]
    if MAJOR >= 9:
        checks += [
            a_dsl_document_saves_updates_and_notices_a_stale_copy,
            the_dsl_searches_aggregates_iterates_and_deletes,
            read_modify_write_from_16_threads_loses_no_update,
            scripted_increments_from_16_clients_never_conflict,
        ]
    es = connect()
    failed = 0
    for number, check in enumerate(checks):
        index = f"python{MAJOR}-{number}"
        try:
            check(es, index)
        except Exception:
            failed += 1
            print(f"FAILED {check.__name__}\n{traceback.format_exc()}")
        finally:
            es.indices.delete(index=[index, index + "-copy"], ignore_unavailable=True)
    print(f"{len(checks) - failed} passed, {failed} failed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main())
