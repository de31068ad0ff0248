"""A loopback proxy in front of Redis, through which a test sees each command and can lose it or its reply."""

import contextlib
import socket
import threading

import hiredis

PASS, LOSE_COMMAND, LOSE_REPLY = "pass", "lose the command", "lose the reply"
_WRITES = {b"EVALSHA", b"EVAL", b"ZADD", b"ZREM", b"HSET", b"HDEL", b"SET", b"DEL", b"SADD", b"SREM", b"XADD"}
_HEARTBEATS = (b":pulse", b":workers", b":metrics")


class Proxy:
    """`judge(text)` is asked about each write but a heartbeat, and `judge_read` about the rest. Either may block."""

    def __init__(self, redis_port):
        # A failover changes it. Connections that are open stay with the old server.
        self.redis_port = redis_port
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=256)
        self.url = f"redis://127.0.0.1:{self._listener.getsockname()[1]}"
        self.mend()
        _in_background(self._accept)

    def mend(self):
        self.judge = self.judge_read = lambda text: PASS

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _hang_up(self._listener)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                _in_background(self._carry, self._listener.accept()[0])

    def _carry(self, client):
        with client, contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.redis_port)) as redis:
            for each in (client, redis):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            losing_reply = threading.Event()
            replies = _in_background(_carry_replies, redis, client, losing_reply)
            try:
                self._carry_commands(client, redis, losing_reply)
            finally:
                if not losing_reply.is_set():
                    _hang_up(redis)
                replies.join()

    def _carry_commands(self, client, redis, losing_reply):
        reader = hiredis.Reader()
        while received := client.recv(65536):
            reader.feed(received)
            passed, verdict = [], PASS
            while verdict == PASS and (words := reader.gets()):
                verdict = self._verdict(words)
                if verdict != LOSE_COMMAND:
                    passed.append(hiredis.pack_command(tuple(words)))
            if verdict == LOSE_REPLY:
                losing_reply.set()
            redis.sendall(b"".join(passed))
            if verdict != PASS:
                return

    def _verdict(self, words):
        is_write = words[0] in _WRITES and not any(word.endswith(_HEARTBEATS) for word in words[1:4])
        return (self.judge if is_write else self.judge_read)(b" ".join(words).decode(errors="replace"))


def _carry_replies(redis, client, losing_reply):
    # The cut waits for the reply, so that Redis is known to have acted.
    with contextlib.suppress(OSError):
        while (reply := redis.recv(65536)) and not losing_reply.is_set():
            client.sendall(reply)
    _hang_up(client)


def _hang_up(connection):
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _in_background(task, *arguments):
    thread = threading.Thread(target=task, args=arguments, daemon=True)
    thread.start()
    return thread
