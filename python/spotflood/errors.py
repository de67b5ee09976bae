"""What the package raises for bad input."""

from collections.abc import Sequence

from .answers import Finding, Refusal


class Error(Exception):
    """Its text shows every mistake with its file and line, and `findings` has them as data."""

    def __init__(self, message: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(message, findings)
        self.message = message
        self.findings = list(findings)

    def __str__(self) -> str:
        return self.message


class IllegalStep(Error):
    """`Player.take` was refused, and nothing has changed."""

    def __init__(self, step: str, refusal: Refusal) -> None:
        details = "".join(f", {key}: {value}" for key, value in refusal.items() if key != "reason")
        super().__init__(f"cannot take `{step}` ({refusal['reason']}{details})")
        self.args = (step, refusal)
        self.step = step
        self.refusal = refusal
