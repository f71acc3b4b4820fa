#!/usr/bin/env python3
"""Drives a node with redis-py, in both versions of the protocol, and with redis-cli. It flushes the node's keys.

Usage: redis_clients.py REDIS_PORT PATH_OF_REDIS_CLI
"""

import random
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor

import redis

PORT, CLI = int(sys.argv[1]), sys.argv[2]


def equal(found, expected):
    if found != expected:
        raise AssertionError(f"expected {expected!r:.500}, found {found!r:.500}")


def cli(*arguments, stdin=b""):
    command = [CLI, "-h", "127.0.0.1", "-p", str(PORT), *arguments]
    return (
        subprocess.run(command, input=stdin, capture_output=True, check=True, timeout=50).stdout.decode().splitlines()
    )


def every_kind_of_key(r):
    equal((r.set("s", "朝阳", ex=100), r.get("s"), 0 < r.ttl("s") <= 100), (True, "朝阳".encode(), True))
    equal((r.hset("h", mapping={"a": 1}), r.hincrbyfloat("h", "a", 0.5), r.hgetall("h")), (1, 1.5, {b"a": b"1.5"}))
    equal((r.rpush("l", 1, 2, 3), r.lpop("l", 2), r.sadd("t", "x"), set(r.smembers("t"))), (3, [b"1", b"2"], 1, {b"x"}))
    r.zadd("z", {"a": 2, "b": 1.5})
    equal([tuple(pair) for pair in r.zrange("z", 0, -1, withscores=True)], [(b"b", 1.5), (b"a", 2)])
    equal(sorted(r.scan_iter(count=2)), [b"h", b"l", b"s", b"t", b"z"])


def facts_about_the_server(r):
    equal((r.ping(), r.client_getname() in ("check", b"check"), r.client_info()["db"]), (True, True, 2))
    equal(
        (r.info()["loading"], r.config_get("databases"), r.command()["mset"]["step_count"]), (0, {"databases": "16"}, 2)
    )


def pipelines(r):
    for transaction in (False, True):
        pipeline = r.pipeline(transaction=transaction).delete("n")
        for _ in range(5000):
            pipeline.incr("n")
        equal(pipeline.execute()[1:], list(range(1, 5001)))
    replies = r.pipeline().lpush("n", "x").incr("n").execute(raise_on_error=False)
    equal((type(replies[0]), replies[1]), (redis.ResponseError, 5001))


def watch_retry_loops(r):
    def increment(pipeline):
        seen = int(pipeline.get("n") or 0)
        pipeline.multi()
        pipeline.set("n", seen + 1)

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda _: r.transaction(increment, "n"), range(40)))
    equal(r.get("n"), b"40")


def large_binary_values(r):
    value = random.Random(1).randbytes(5 << 20)
    equal((r.set(value[:1000], value), r.get(value[:1000]) == value), (True, True))


def documents(r):
    key = "_doc:redis-py-homes:1"
    r.json().set(key, "$", {"price": 500, "tags": []})
    pipeline = r.json().pipeline()
    pipeline.arrappend(key, "$.tags", "南北")
    pipeline.merge(key, "$", {"price": 499})
    pipeline.incr("edits")
    pipeline.execute()
    equal((r.json().get(key), r.get("edits")), ({"price": 499, "tags": ["南北"]}, b"1"))
    equal(r.json().numincrby(key, "$.price", 1), [500])
    equal((r.json().delete(key), r.exists(key)), (1, 0))


def redis_cli(r):
    options = ["-n", "2", f"-{r.get_connection_kwargs()['protocol']}"]
    equal(cli(*options, stdin=b"MULTI\nSET a 1\nINCR a\nEXEC\n"), ["OK", "QUEUED", "QUEUED", "OK", "2"])
    equal(
        cli(*options, "--pipe", stdin=b"".join(b"SET k%d v\r\n" % n for n in range(100)))[-1], "errors: 0, replies: 100"
    )
    equal(len(set(cli(*options, "--scan", "--pattern", "k*"))), 100)


def main():
    checks = [
        every_kind_of_key,
        facts_about_the_server,
        pipelines,
        watch_retry_loops,
        large_binary_values,
        documents,
        redis_cli,
    ]
    failed = 0
    for protocol in (2, 3):
        for check in checks:
            try:
                with redis.Redis("127.0.0.1", PORT, db=2, protocol=protocol, client_name="check") as r:
                    r.flushall()
                    check(r)
            except Exception:
                failed += 1
                print(f"FAILED {check.__name__} in RESP{protocol}\n{traceback.format_exc()}")
    print(f"{2 * len(checks) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
