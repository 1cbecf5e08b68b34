"""The inputs that a client may have to send again."""

from tickbox.protocol import InputValue, Message

MAX_UNANSWERED = 10_000


class InputLog:
    def __init__(self) -> None:
        self.seq = 0
        self.acked_seq = 0
        self._held: dict[str, InputValue] = {}
        self._unanswered: dict[int, Message] = {}

    def add(self, message: Message) -> None:
        """`message` has the `seq` after the last one."""
        if len(self._unanswered) >= MAX_UNANSWERED:
            raise OverflowError(f"{MAX_UNANSWERED} inputs are waiting for the server already")
        self.seq = message["seq"]
        self._unanswered[self.seq] = message

    def acknowledge(self, seq: int) -> None:
        """An earlier input that has had no ack was refused."""
        self.acked_seq = max(self.acked_seq, seq)
        if seq in self._unanswered:
            self._held.update(self._unanswered[seq]["input"])
        while self._unanswered and (oldest := next(iter(self._unanswered))) <= seq:
            del self._unanswered[oldest]

    def resume(self, taken_seq: int, tick: int) -> list[Message]:
        """What to send on a new connection, whose welcome says what was taken by `tick`."""
        for seq in [seq for seq in self._unanswered if seq <= taken_seq]:
            self.acknowledge(seq)
        self.seq = max(self.seq, taken_seq)
        again = list(self._unanswered.values())
        # The drop let go of everything. Holding again what is about to change could add a press.
        changing = {name for m in again if m.get("tick", 0) <= tick + 1 for name in m["input"]}
        kept = {name: value for name, value in self._held.items() if name not in changing}
        return [{"type": "input", "input": kept}, *again] if kept else again
