"""Puts every heavy use on a node at its documented limit. Usage: heavy_load.py HTTP_PORT REDIS_PORT [LOAD...]

The node is on this machine, and has the least memory that it may. It must refuse what does not fit, answer small
requests throughout, and serve large ones again afterwards. Naming some of the loads runs only those.
"""

import asyncio
import json
import random
import resource
import socket
import sys
import time
from collections import Counter

MIB = 1 << 20
HTTP_PORT, REDIS_PORT = int(sys.argv[1]), int(sys.argv[2])
MIX_SECONDS = 25
outcomes = Counter()
open_sockets = []


async def connect(port, receive_buffer=None):
    client = socket.socket()
    client.setblocking(False)
    if receive_buffer:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    await asyncio.get_running_loop().sock_connect(client, ("127.0.0.1", port))
    return client


async def send_and_never_read(port, *parts):
    client = await connect(port, receive_buffer=4096)
    open_sockets.append(client)
    try:
        for part in parts:
            await asyncio.get_running_loop().sock_sendall(client, part)
    except ConnectionError:
        outcomes["disconnected"] += 1


async def send_all(writer, data):
    for at in range(0, len(data), MIB):
        writer.write(data[at : at + MIB])
        await writer.drain()


def head(method, path, length):
    lines = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    return f"{lines}Content-Length: {length}\r\n\r\n".encode()


async def rest(method, path, body=b""):
    """Gives the status and the body."""
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    reader, writer = await asyncio.open_connection("127.0.0.1", HTTP_PORT, limit=MIB)
    try:
        writer.write(head(method, path, len(body)))
        await send_all(writer, body)
        status, *headers = (await reader.readuntil(b"\r\n\r\n")).decode().lower().split("\r\n")
        length = next(int(line.split(":")[1]) for line in headers if line.startswith("content-length"))
        return int(status.split()[1]), await reader.readexactly(length)
    finally:
        writer.close()


def command(*words):
    return b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%b\r\n" % (len(word), word) for word in words)


async def redis(request):
    """Gives the first line of the reply, having read all of it."""
    reader, writer = await asyncio.open_connection("127.0.0.1", REDIS_PORT, limit=MIB)
    try:
        await send_all(writer, request)
        line = await reader.readline()
        if line.startswith(b"$") and int(line[1:]) >= 0:
            await reader.readexactly(int(line[1:]) + 2)
        return line
    finally:
        writer.close()


async def served(request):
    """Sends the request again for as long as it is refused, up to a limit."""
    deadline = time.monotonic() + 30
    while (answer := await rest(*request))[0] == 429:
        assert time.monotonic() < deadline, (request[:2], answer)
        outcomes[f"retried {request[1]}"] += 1
        await asyncio.sleep(0.2)
    assert answer[0] in (200, 201), (request[:2], answer[0], answer[1][:500])
    return answer[1]


def bulk(documents):
    return b"".join(b'{"index":{"_id":"%d"}}\n%b\n' % each for each in enumerate(documents))


def blob(size):
    return b'{"blob":"%b"}' % (b"x" * (size - 11))


LARGE_SEARCH = ("POST", "/blobs/_search", b'{"size":38}')
LARGEST_BULK = ("POST", "/uploads/_bulk", bulk([blob(MIB - 32)] * 100))
LARGEST_DOCUMENT = ("PUT", "/uploads/_doc/large", blob(40 * MIB))
LARGEST_SET = command(b"SET", b"largest", bytes(32 * MIB))
WIDE_AGGREGATION = {
    "size": 0,
    "aggs": {
        "a": {
            "terms": {"field": "a", "size": 60_000},
            "aggs": {"p": {"percentiles": {"field": "n"}}, "c": {"cardinality": {"field": "n"}}},
        }
    },
}


async def prepare():
    for index in ("blobs", "uploads"):
        await served(("PUT", f"/{index}", {"mappings": {"dynamic": False}}))
    await served(("POST", "/blobs/_bulk?refresh", bulk([blob(MIB)] * 38)))
    await served(("PUT", "/wide", {"mappings": {"properties": {"a": {"type": "keyword"}, "n": {"type": "long"}}}}))
    await served(("POST", "/wide/_bulk?refresh", bulk(b'{"a":"term %d","n":%d}' % (n, n) for n in range(60_000))))
    assert await redis(command(b"SET", b"medium", bytes(30_000))) == b"+OK\r\n"


async def repeat(name, request):
    while True:
        try:
            status, body = await rest(*request)
            assert status in (200, 201, 429), (name, status, body[:500])
            outcomes[f"{name} {status}"] += 1
        except (ConnectionError, asyncio.IncompleteReadError):
            outcomes[f"{name} disconnected"] += 1  # This process reads slowly when it is busy.
        await asyncio.sleep(random.random())


async def slow_readers():
    method, path, body = LARGE_SEARCH
    for _ in range(40):
        await send_and_never_read(HTTP_PORT, head(method, path, len(body)) + body)
        await asyncio.sleep(0.4)


async def unread_pipelines():
    for _ in range(1500):
        await send_and_never_read(REDIS_PORT, command(b"GET", b"medium") * 250)


async def stalled_uploads():
    for _ in range(200):
        await send_and_never_read(HTTP_PORT, head("POST", "/uploads/_bulk", 100 * MIB))
        await send_and_never_read(REDIS_PORT, LARGEST_SET[:100])
    for _ in range(12):
        await send_and_never_read(HTTP_PORT, head("POST", "/uploads/_bulk", 100 * MIB), bytes(50 * MIB))


async def stalled_headers():
    headers = b"".join(b"%x:\r\n" % n for n in range(4000))
    for _ in range(2500):
        await send_and_never_read(HTTP_PORT, b"GET / HTTP/1.1\r\nHost: localhost\r\n" + headers)


async def large_bodies():
    await asyncio.gather(*(repeat("large body", request) for request in [LARGEST_BULK, LARGEST_DOCUMENT] * 2))


async def large_values():
    while True:
        for request in (LARGEST_SET, command(b"GET", b"largest")):
            try:
                line = await redis(request)
                assert line.startswith((b"+OK", b"$", b"-TRYAGAIN")) or not line, line
                outcomes["large value " + ("429" if line.startswith(b"-") else "200" if line else "disconnected")] += 1
            except (ConnectionError, asyncio.IncompleteReadError):
                outcomes["large value disconnected"] += 1
        await asyncio.sleep(random.random())


async def wide_aggregations():
    await asyncio.gather(*(repeat("aggregation", ("POST", "/wide/_search", WIDE_AGGREGATION)) for _ in range(6)))


async def feed_pages():
    await asyncio.gather(*(repeat("feed", ("GET", "/blobs/_changes")) for _ in range(6)))


async def small_requests():
    while True:
        await served(("PUT", "/uploads/_doc/small", b"{}"))
        await served(("GET", "/uploads/_doc/small"))
        assert await redis(command(b"PING")) == b"+PONG\r\n"
        outcomes["small requests"] += 1
        await asyncio.sleep(0.2)


async def connections():
    """As many as one protocol may have, each of which has been used. The two take turns, for lack of descriptors."""
    loop = asyncio.get_running_loop()

    async def use(port, request, count):
        for _ in range(count):
            open_sockets.append(client := await connect(port))
            for _ in range(2):
                await loop.sock_sendall(client, request)
                assert (await loop.sock_recv(client, 4096)).startswith((b"+PONG", b"HTTP/1.1 200"))

    for port, request in ((HTTP_PORT, head("HEAD", "/", 0)), (REDIS_PORT, command(b"PING"))):
        await asyncio.gather(*(use(port, request, 100) for _ in range(100)))
        await served(LARGE_SEARCH)
        close_all()


def close_all():
    while open_sockets:
        open_sockets.pop().close()


async def mix(loads):
    tasks = [asyncio.create_task(load()) for load in [*loads, small_requests]]
    done, running = await asyncio.wait(tasks, timeout=MIX_SECONDS, return_when=asyncio.FIRST_EXCEPTION)
    for task in running:
        task.cancel()
    for task in done:
        task.result()


async def main(names):
    resource.setrlimit(resource.RLIMIT_NOFILE, (12_000, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    loads = [slow_readers, unread_pipelines, stalled_uploads, stalled_headers]
    loads += [large_bodies, large_values, wide_aggregations, feed_pages]
    await prepare()
    if not names or "connections" in names:
        await connections()
    await mix(load for load in loads if not names or load.__name__ in names)
    print(dict(sorted(outcomes.items())))
    assert outcomes["small requests"] > 0
    assert names or any(outcome.endswith("429") for outcome in outcomes), "the load was too light to be refused"

    # The clients that stalled are still connected, and must not keep others out.
    assert len(json.loads(await served(LARGE_SEARCH))["hits"]["hits"]) == 38
    assert not json.loads(await served(LARGEST_BULK))["errors"]
    close_all()
    await served(LARGEST_DOCUMENT)
    assert json.loads(await served(("POST", "/uploads/_refresh")))["_shards"]["failed"] == 0
    assert json.loads(await served(("GET", "/uploads/_count")))["count"] == 102
    print("heavy load: the node refused what did not fit, and serves as before")


asyncio.run(main(sys.argv[3:]))
