"""Makes a keyed operator's calls, and tracks their changes. PythonKeyedHandler.java sends them."""

import base64
import datetime
import decimal
import heapq
import json
import numbers
import pickle

import segue_values as values

ROW, TIMERS, CLOCK_TIMER, FORGET = range(4)
PLAIN = (type(None), bool, int, float, str)

# A value that JSON lacks is stored as {tag: content}. This is part of the checkpoint format.
DECODERS = {
    "tuple": tuple,
    "dict": dict,
    "bytes": base64.b64decode,
    "decimal": decimal.Decimal,
    "datetime": datetime.datetime.fromisoformat,
    "date": datetime.date.fromisoformat,
    "timedelta": lambda micros: values.MICROSECOND * micros,
}


def tagged(value):
    """A value in JSON's types. A subclass of a container would come back changed, so it is refused."""
    kind = type(value)
    if isinstance(value, PLAIN):
        return value
    if kind is list:
        return [tagged(item) for item in value]
    if kind is tuple:
        return {"tuple": [tagged(item) for item in value]}
    if kind is dict:
        return {"dict": [[tagged(key), tagged(item)] for key, item in value.items()]}
    if isinstance(value, (bytes, bytearray)):
        return {"bytes": base64.b64encode(value).decode()}
    if isinstance(value, decimal.Decimal):
        return {"decimal": str(value)}
    if isinstance(value, datetime.date):
        return {"datetime" if isinstance(value, datetime.datetime) else "date": value.isoformat()}
    if isinstance(value, datetime.timedelta):
        return {"timedelta": value // values.MICROSECOND}
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    raise values.Refusal(
        "the store cannot keep the %s %.200r\n  It keeps what a row may hold: None, numbers, "
        "text, bytes, dates and times, and plain lists and dicts." % (kind.__name__, value))


def untagged(content):
    (tag, value), = content.items()
    return DECODERS[tag](value)


spell = json.JSONEncoder(separators=(",", ":")).encode
parse = json.JSONDecoder(object_hook=untagged).decode


def micros(time):
    if not isinstance(time, datetime.datetime):
        raise TypeError("a timer's time is a datetime, not the %s %r" % (type(time).__name__, time))
    return values.micros(time)


class Key:
    """One key's store and timers, from its first call until its changes are sent back."""

    def __init__(self, run, fields, entries, due):
        self.run = run
        self.fields = fields
        entries.sort(key=lambda entry: entry[1])
        self.stored = {name: (position, text) for name, position, text in entries}
        self.store = {parse(name): parse(text) for name, _, text in entries}
        # The event-time timers that the watermark has reached. The heap may also hold deleted ones.
        self.due, self.heap = set(due), due
        # Whether the engine's other timers were cleared, and each that was set or deleted since.
        self.cleared = False
        self.timers, self.clock_timers = {}, {}

    def set_timer(self, time):
        at = micros(time)
        if self.run.ignores_new_timers:
            return
        if at > self.run.watermark:
            self.timers[at] = True
        elif at not in self.due:
            self.due.add(at)
            heapq.heappush(self.heap, at)

    def delete_timer(self, time):
        at = micros(time)
        if at > self.run.watermark:
            self.timers[at] = False
        self.due.discard(at)

    def set_clock_timer(self, time):
        at = micros(time)
        if not self.run.ignores_new_timers:
            self.clock_timers[at] = True

    def delete_clock_timer(self, time):
        self.clock_timers[micros(time)] = False

    def clear_timers(self):
        self.cleared = True
        for timers in (self.due, self.heap, self.timers, self.clock_timers):
            timers.clear()

    def save(self):
        """A copy of all that a call can change."""
        return pickle.dumps(
            (self.store, self.due, self.heap, self.cleared, self.timers, self.clock_timers))

    def restore(self, saved):
        (self.store, self.due, self.heap, self.cleared, self.timers,
         self.clock_timers) = pickle.loads(saved)

    def changes(self, number):
        """Yields each change as its name, the key's number and its arguments."""
        yield from self.store_changes(number)
        if self.cleared:
            yield "clear_timers", number
        for kind, timers in (("timer", self.timers), ("clock_timer", self.clock_timers)):
            for time, is_set in timers.items():
                yield ("set_" if is_set else "delete_") + kind, number, time

    def store_changes(self, number):
        """An entry keeps its position while that still gives the dict's order."""
        if type(self.store) is not dict:
            raise values.Refusal(
                "`self.store` must stay a plain dict, but is a %s" % type(self.store).__name__)
        last = -1
        for key, value in self.store.items():
            try:
                name, text = spell(tagged(key)), spell(tagged(value))
            except values.Refusal as e:
                raise values.Refusal("`self.store[%.200r]`: %s" % (key, e)) from None
            position, old_text = self.stored.pop(name, (last, None))
            if position <= last or text != old_text:
                position = max(position, last + 1)
                yield "put", number, name, position, text
            last = position
        for name in self.stored:
            yield "remove", number, name


class KeyedRun:
    """Serves one instance of a keyed operator."""

    def __init__(self, operator, request):
        self.operator = operator
        self.read_key = values.reader(request["key"])
        self.read_timer = values.reader(request["timer"])
        self.most_stalled, self.endless = request["most_stalled"], request["endless"]
        self.keys = []
        self.watermark = None
        self.finishes = self.ignores_new_timers = False

    def begin(self, request):
        """Takes a request's new keys, and returns its calls: each a kind, a key and an argument."""
        self.watermark, self.finishes = request["watermark"], request["finishes"]
        self.operator.now = values.READERS["timestamp"](request["now"])
        self.keys += [Key(self, self.read_key(fields), entries, due)
                      for fields, entries, due in request["keys"]]
        calls = iter(request["calls"])
        return zip(calls, calls, calls)

    def make(self, calls, row_at):
        """Yields the results of some calls."""
        for kind, number, argument in calls:
            key = self.keys[number]
            if kind == ROW:
                yield from self.handle(key, self.operator.process_row, row_at(argument), False)
            elif kind == TIMERS:
                if key.heap and key.heap[0] < argument:
                    yield from self.fire_timers(key, argument)
            elif kind == CLOCK_TIMER:
                if key.clock_timers.get(argument, not key.cleared):
                    key.clock_timers[argument] = False
                    time = values.READERS["timestamp"](argument)
                    yield from self.handle(key, self.operator.on_clock_timer, time, True)
            else:
                key.store = {}
                key.clear_timers()

    def attempt(self, calls, results_of):
        """Makes calls, and returns their results and the rows that failed, each with its error.

        Saving a key for every row would cost as much as its store each time. So it is saved for a
        run of calls, and after a failure those before the row are made again, without it.
        """
        results, failures, by_key = [()] * len(calls), [], {}
        for place, (_, number, _) in enumerate(calls):
            by_key.setdefault(number, []).append(place)
        for number, places in by_key.items():
            key, runs = self.keys[number], [places]
            while runs:
                run = runs.pop()
                saved = key.save()
                for done, place in enumerate(run):
                    kind, _, argument = calls[place]
                    try:
                        results[place] = results_of(calls[place])
                    except Exception as error:
                        if kind != ROW:
                            raise
                        key.restore(saved)
                        results[place] = ()
                        failures.append((number, argument, error))
                        runs += [run[done + 1:], run[:done]]
                        break
        return [row for rows in results for row in rows], failures

    def take_changes(self):
        """Every key's changes as one flat list. The keys are then forgotten."""
        keys, self.keys = self.keys, []
        return [item for number, key in enumerate(keys)
                for change in key.changes(number) for item in change]

    def fire_timers(self, key, before):
        latest, stalled = float("-inf"), 0
        while key.heap and key.heap[0] < before:
            time = heapq.heappop(key.heap)
            if time in key.due:
                key.due.remove(time)
                stalled = 0 if time > latest else stalled + 1
                latest = max(latest, time)
                if stalled == self.most_stalled:
                    raise values.Refusal("`%s`: %s" % (type(self.operator).__name__, self.endless))
                yield from self.handle(key, self.operator.on_timer, self.read_timer(time), True)

    def handle(self, key, method, argument, is_timer):
        operator = self.operator
        # Timers that timers set while the query finishes never fire, so they are not set.
        self.ignores_new_timers = is_timer and self.finishes
        operator.key, operator.store, operator._segue_key = dict(key.fields), key.store, key
        yield from values.rows_of(method(argument))
        key.store, operator._segue_key = operator.store, None
