from datetime import timedelta
from segue import KeyedOperator


class Silence(KeyedOperator):
    def process_row(self, row):
        self.store["seen"] = self.store.get("seen", 0) + 1
        self.clear_timers()
        self.set_timer(row["ts"] + timedelta(minutes=5))

    def on_timer(self, time):
        yield {"device": self.key["device"], "seen": self.store["seen"], "since": time}
        self.store.clear()
