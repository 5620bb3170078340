"""A session, as `Memory.sessions` lists it."""

from pydantic import AwareDatetime, BaseModel


class Session(BaseModel):
    id: str
    messages: int
    first_at: AwareDatetime
    last_at: AwareDatetime
