"""Serves one file's operator class to the engine, a request at a time.

Each message is four bytes of length and then JSON. A request's replies end with {}, with a list as
{"answer"}, or with {"error"}.
"""

import decimal
import json
import linecache
import os
import select
import signal
import sys
import threading
import traceback
import types

import segue
import segue_keyed as keyed
import segue_values as values

ROWS_PER_REPLY = 4096
PR_SET_PDEATHSIG = 1


class Channel:
    """Takes standard input and output for itself, so that nothing a user prints can reach them."""

    def __init__(self):
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)

    def receive(self):
        header = self.requests.read(4)
        return json.loads(self.requests.read(int.from_bytes(header, "big"))) if header else None

    def send(self, message):
        data = json.dumps(message).encode()
        sys.stdout.flush()
        self.replies.write(len(data).to_bytes(4, "big") + data)
        self.replies.flush()


def die_with_engine(channel):
    """Makes the worker end when the engine does, even in the middle of a user's endless loop."""
    if not hasattr(select, "poll"):
        return
    # In a group of its own, it does not hear a Ctrl-C that asks the engine to finish its batch.
    os.setpgid(0, 0)

    def watch():
        hang_up = select.poll()
        hang_up.register(channel.requests, select.POLLHUP)
        hang_up.poll()
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform == "linux":
        # The kernel's signal also ends native code that never lets the watcher run.
        try:
            import ctypes
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        except (ImportError, OSError):
            pass


class Worker:
    def __init__(self, channel):
        self.channel = channel
        self.file = self.kind = self.operator = self.keyed = None
        self.columns = self.write = None

    def load(self, request):
        self.file, name = request["file"], request["class"]
        source = request["source"]
        linecache.cache[self.file] = (len(source), None, source.splitlines(True), self.file)
        sys.path.insert(0, os.path.dirname(request["path"]))
        module = sys.modules["segue_user"] = types.ModuleType("segue_user")
        module.__file__ = request["path"]
        exec(compile(source, self.file, "exec"), vars(module))
        known = {
            key: kind for key, kind in vars(module).items()
            if isinstance(kind, type) and issubclass(kind, segue.Operator)
            and kind not in (segue.Operator, segue.KeyedOperator)
        }
        if name not in known and name in vars(module):
            raise values.Refusal("`%s` in %s must extend `segue.Operator`" % (name, self.file))
        if name not in known:
            raise values.Refusal("%s has no class `%s`\n  Its operators: %s"
                                 % (self.file, name, ", ".join(known) or "none"))
        self.kind = known[name]
        if self.kind.process_row is segue.Operator.process_row:
            raise values.Refusal("`%s` in %s has no method `process_row`" % (name, self.file))
        return [issubclass(self.kind, segue.KeyedOperator)]

    def create(self, request):
        self.columns = [(name, values.reader(spec)) for name, spec in request["input"]["fields"]]
        self.write = values.struct_writer(request["output"], {name for name, _ in self.columns})
        self.operator = self.kind.__new__(self.kind)
        self.operator.properties = values.constant(request["properties"])
        self.operator.state = {}
        self.operator.__init__()

    def register(self, request):
        self.operator.register(values.constant(request["state"]))

    def process(self, request):
        self.give((source, self.checked(result)) for source, row in enumerate(self.rows(request))
                  for result in values.rows_of(self.operator.process_row(row)))

    def key_by(self, request):
        self.keyed = keyed.KeyedRun(self.operator, request)

    def call_keys(self, request):
        calls, failures = self.keyed.begin(request), []
        if request["keeps_failed"]:
            results, failures = self.attempt(list(calls), request["columns"])
        else:
            results = map(self.checked, self.keyed.make(calls, list(self.rows(request)).__getitem__))
        self.give((0, result) for result in results)
        answer = [item for key, row, error in failures
                  for item in ("failure", key, row, self.describe(error))]
        return answer + self.keyed.take_changes() if request["last"] else answer

    def attempt(self, calls, columns):
        """A call may be made twice, and may change its row, so each reads that anew."""
        def row_at(row):
            return {column[0]: self.read(column, [cells[row]])[0]
                    for column, cells in zip(self.columns, columns)}

        return self.keyed.attempt(
            calls, lambda call: list(map(self.checked, self.keyed.make([call], row_at))))

    def rows(self, request):
        names = [name for name, _ in self.columns]
        columns = [self.read(*pair) for pair in zip(self.columns, request["columns"])]
        return (dict(zip(names, row)) for _, *row in zip(range(request["size"]), *columns))

    def give(self, results):
        """Sends results, each with the number of the row that it came from."""
        sources, rows = [], []
        for source, result in results:
            sources.append(source)
            rows.append(result)
            if len(rows) == ROWS_PER_REPLY:
                self.channel.send({"sources": sources, "rows": rows})
                sources, rows = [], []
        if rows:
            self.channel.send({"sources": sources, "rows": rows})

    def read(self, column, cells):
        name, convert = column
        try:
            return cells if convert is values.unchanged else [convert(cell) for cell in cells]
        except (OverflowError, ValueError, TypeError) as e:
            raise values.Refusal("`%s` has a value that Python cannot hold: %s" % (name, e))

    def checked(self, row):
        try:
            return self.write(row)
        except values.Refusal as e:
            raise values.Refusal(
                "`%s` gave a row that does not fit its columns: %s\n"
                "  Give the output's columns as `schema`, if they differ from the input's."
                % (self.kind.__name__, e))

    def describe(self, error):
        """A user's exception, with its place in the user's file first."""
        if isinstance(error, values.Refusal):
            return str(error)
        frames = [(frame.filename, frame.lineno, frame.line)
                  for frame in traceback.extract_tb(error.__traceback__)
                  if not frame.filename.startswith("<")]
        message = str(error)
        if isinstance(error, SyntaxError) and error.lineno:
            frames.append((error.filename, error.lineno, (error.text or "").strip()))
            message = error.msg
        own = [frame for frame in frames if frame[0] == self.file]
        place = "%s:%d" % own[-1][:2] if own else self.file
        lines = ["%s: %s: %s" % (place, type(error).__name__, message)]
        return "\n  ".join(lines + ["%s, line %d: %s" % frame for frame in frames[-5:]])


def main():
    channel = Channel()
    die_with_engine(channel)
    decimal.getcontext().prec = 38
    worker = Worker(channel)
    for request in iter(channel.receive, None):
        try:
            answer = getattr(worker, request["do"])(request)
            channel.send({"answer": answer} if answer else {})
        except BaseException as error:
            channel.send({"error": worker.describe(error)})
    os._exit(0)


main()
