"""The base of Segue's Python operators."""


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
