"""Converts between Python's values and their form in JSON, which WireValues.java describes."""

import base64
import collections.abc
import datetime
import decimal
import numbers

EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)
LOCAL_EPOCH = EPOCH.replace(tzinfo=None)
EPOCH_DAY = EPOCH.toordinal()
MICROSECOND = datetime.timedelta(microseconds=1)
BITS = {"tinyint": 8, "smallint": 16, "int": 32, "bigint": 64}


class Refusal(Exception):
    """A failure whose message is complete, and needs no traceback."""


class Misfit(Exception):
    """A value that its type cannot hold."""

    def __init__(self, value, spec):
        super().__init__(
            "the %s %.200r does not fit %s" % (type(value).__name__, value, spec["name"]))


def nullable(convert):
    return lambda value: None if value is None else convert(value)


def reader(spec):
    """A function from a type's JSON to its Python value."""
    kind = spec["kind"]
    if kind == "array":
        element = reader(spec["element"])
        return nullable(lambda items: [element(item) for item in items])
    if kind == "map":
        key, value = reader(spec["key"]), reader(spec["value"])
        return nullable(lambda pairs: {key(k): value(v) for k, v in pairs})
    if kind == "struct":
        fields = [(name, reader(field)) for name, field in spec["fields"]]
        return nullable(lambda items: {n: read(item) for (n, read), item in zip(fields, items)})
    return READERS.get(kind, unchanged)


def unchanged(value):
    return value


READERS = {
    "decimal": nullable(decimal.Decimal),
    "binary": nullable(base64.b64decode),
    "date": nullable(lambda days: datetime.date.fromordinal(EPOCH_DAY + days)),
    "timestamp": nullable(lambda micros: EPOCH + MICROSECOND * micros),
    "timestamp_ntz": nullable(lambda micros: LOCAL_EPOCH + MICROSECOND * micros),
    "interval": nullable(lambda micros: MICROSECOND * micros),
}


def writer(spec):
    """A function from a Python value to a type's JSON. It raises Misfit."""
    kind = spec["kind"]
    if kind == "struct":
        return nullable(struct_writer(spec))
    accepted, convert = converter(spec)

    def write(value):
        if value is None:
            return None
        if not isinstance(value, accepted) or (isinstance(value, bool) and kind != "boolean"):
            raise Misfit(value, spec)
        try:
            return convert(value)
        except (ArithmeticError, ValueError):
            raise Misfit(value, spec) from None

    return write


def converter(spec):
    """The classes that a type accepts, and a function that raises ValueError for a bad value."""
    kind = spec["kind"]
    if kind in BITS:
        return (int, numbers.Integral), whole(BITS[kind])
    if kind == "decimal":
        return (decimal.Decimal, int, float), exact(spec["precision"], spec["scale"])
    if kind == "array":
        element = writer(spec["element"])
        return (list, tuple), lambda items: [element(item) for item in items]
    if kind == "map":
        key, value = writer(spec["key"]), writer(spec["value"])
        return collections.abc.Mapping, lambda d: [[key(k), value(v)] for k, v in d.items()]
    return CONVERTERS[kind]


def whole(bits):
    limit = 1 << (bits - 1)

    def convert(value):
        if not -limit <= value < limit:
            raise ValueError
        return int(value)

    return convert


def exact(precision, scale):
    context = decimal.Context(prec=precision, rounding=decimal.ROUND_HALF_UP)
    unit = decimal.Decimal(1).scaleb(-scale)

    def convert(value):
        number = decimal.Decimal(str(value))
        if not number.is_finite():
            raise ValueError
        return str(number.quantize(unit, context=context))

    return convert


def micros(time):
    aware = time if time.tzinfo else time.replace(tzinfo=datetime.timezone.utc)
    return (aware - EPOCH) // MICROSECOND


def local_micros(time):
    if time.tzinfo:
        raise ValueError
    return (time - LOCAL_EPOCH) // MICROSECOND


def days(date):
    if isinstance(date, datetime.datetime):
        raise ValueError
    return date.toordinal() - EPOCH_DAY


REAL = ((float, numbers.Real, decimal.Decimal), float)
CONVERTERS = {
    "void": ((), unchanged),
    "boolean": (bool, unchanged),
    "float": REAL,
    "double": REAL,
    "string": (str, unchanged),
    "binary": ((bytes, bytearray), lambda data: base64.b64encode(data).decode()),
    "date": (datetime.date, days),
    "timestamp": (datetime.datetime, micros),
    "timestamp_ntz": (datetime.datetime, local_micros),
    "months": (int, whole(32)),
    "interval": (datetime.timedelta, lambda span: whole(64)(span // MICROSECOND)),
}


def struct_writer(spec, droppable=()):
    """Writes a dict by name, in any letter case. A field that it lacks is null."""
    names = [name for name, _ in spec["fields"]]
    writers = [writer(field) for _, field in spec["fields"]]
    positions = {name: i for i, name in enumerate(names)}
    loose = {name.lower(): i for i, name in enumerate(names)}

    def write(row):
        if not isinstance(row, (dict, collections.abc.Mapping)):
            raise Refusal("expected a dict, but found the %s %.200r" % (type(row).__name__, row))
        values = [None] * len(names)
        for name, value in row.items():
            position = positions.get(name)
            if position is None:
                position = loose.get(str(name).lower())
            if position is not None:
                try:
                    values[position] = writers[position](value)
                except (Misfit, Refusal) as e:
                    raise Refusal("`%s`: %s" % (names[position], e)) from None
            elif name not in droppable:
                raise Refusal("`%s` is not among %s" % (name, ", ".join(names)))
        return values

    return write


def rows_of(results):
    """The rows that a user's method gave: by yielding them, or as a list, one dict or None."""
    return (results,) if isinstance(results, dict) else results or ()


def constant(tree):
    """The value of a tree of lists, maps and typed constants."""
    if "list" in tree:
        return [constant(item) for item in tree["list"]]
    if "map" in tree:
        return {key: constant(item) for key, item in tree["map"].items()}
    return reader(tree["type"])(tree["value"])
