"""The one error that users see."""

from pathlib import Path


class UserError(Exception):
    """Bad input or a bad setting: what is wrong, where, and what to do about it."""

    def __init__(self, problem: str, place: str | Path = "", remedy: str = "") -> None:
        super().__init__(problem, place, remedy)
        self.problem, self.place, self.remedy = problem, str(place), remedy

    def __str__(self) -> str:
        message = f"{self.place}: {self.problem}" if self.place else self.problem
        return f"{message}\n{self.remedy}" if self.remedy else message

    def at(self, place: str | Path) -> "UserError":
        """The same error, placed by a caller that knows where the value came from."""
        return UserError(self.problem, self.place or place, self.remedy)
