"""The base of Segue's Python operators."""

import datetime


class Operator:
    """A stateless step. Override process_row, and process_state if you need it.

    self.properties holds the step's other keys, with variables bound. When one of those changes,
    the engine makes a new instance. self.state holds every variable in scope.
    """

    properties: dict
    state: dict

    def register(self, state):
        """Called by the engine before each batch and each iteration."""
        self.state = state
        self.process_state(state)

    def process_state(self, state):
        """Hears of the variables, which are already in self.state."""

    def process_row(self, row):
        """Takes one row as a dict, and yields any number of dicts."""
        raise NotImplementedError


class KeyedOperator(Operator):
    """A step with a store and timers for each key. Override process_row, and on_timer.

    While a row or a timer is handled, self.key is its key as a dict, and self.store is that key's
    own dict, which is committed with the batch. self.now is the clock when the batch began. An
    instance serves many keys and lasts at most a batch, so keep nothing in other attributes.
    """

    key: dict
    store: dict
    now: datetime.datetime
    _segue_key = None

    def on_timer(self, time):
        """Hears that the watermark has reached a timer, and yields any number of dicts."""

    def on_clock_timer(self, time):
        """Hears that the clock has reached a clock timer, and yields any number of dicts."""

    def set_timer(self, time):
        """Sets a timer in event time, at a datetime. Setting the same one twice sets one."""
        self.__current().set_timer(time)

    def delete_timer(self, time):
        """Takes an event-time timer back, if it is set."""
        self.__current().delete_timer(time)

    def set_clock_timer(self, time):
        """Sets a timer by the clock, at a datetime. Setting the same one twice sets one."""
        self.__current().set_clock_timer(time)

    def delete_clock_timer(self, time):
        """Takes a clock timer back, if it is set."""
        self.__current().delete_clock_timer(time)

    def clear_timers(self):
        """Takes back the key's timers of both kinds."""
        self.__current().clear_timers()

    def __current(self):
        if self._segue_key is None:
            raise RuntimeError("timers belong to a key, so they can be used only while a row or "
                               "a timer is handled")
        return self._segue_key
