"""Who is asking, and the one function that decides what exists for them."""

from collections.abc import Collection
from typing import NamedTuple

ALONE, IN_COMPANY, GUEST = "alone", "in company", "guest"  # the first two are the owner


class Caller(NamedTuple):
    """The default is the owner at the command line."""

    role: str = ALONE
    place: str = ""  # a chat, as in telegram:-100123
    is_job: bool = False  # so nobody is there to mean what it saves

    def sees(self, *, is_private: bool = False, is_shared: bool = False, places: Collection[str] = ()) -> bool:
        """With no arguments, whether an ordinary note exists for it. A note's file must exist too."""
        if is_private:
            return self.role == ALONE
        return self.role != GUEST or is_shared or self.place in places

    @property
    def is_alone(self) -> bool:
        return self.role == ALONE

    @property
    def is_guest(self) -> bool:
        return self.role == GUEST

    @property
    def may_decide(self) -> bool:
        """Whether it may make a rule, or change a note of the owner's."""
        return not (self.is_guest or self.is_job)

    @property
    def is_alone_in_person(self) -> bool:
        """It sees everything, and may decide: no guest, no group and no job."""
        return self.is_alone and self.may_decide
