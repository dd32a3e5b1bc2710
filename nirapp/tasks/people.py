"""Managers and their PINs. Until the first is set, anyone may do anything.

This keeps honest people from slips. Someone who can edit the lab's folder can get round it.
"""

import hashlib
import hmac
import json
import os
import time

from nirapp.messages import InputError
from nirapp.records.labels import name_key
from nirapp.records.register import Register, audit_line
from nirapp.tasks.actor import Actor

MIN_PIN_LENGTH = 4
FREE_TRIES = 3
LONGEST_WAIT_S = 900
_WRONG_TRIES = "wrong tries"


class NeedsManager(InputError):
    """Nothing was done. The same call succeeds with an `Actor` who is a manager and has the PIN."""


def _hashed(pin: str, salt: bytes) -> bytes:
    return hashlib.scrypt(pin.encode(), salt=salt, n=2**14, r=8, p=1)


def has_managers(register: Register) -> bool:
    return bool(register.managers())


def require_manager(register: Register, who: Actor) -> None:
    if not (managers := register.managers()):
        return
    if not who.pin:
        raise NeedsManager(
            "needs_manager", "This needs a manager's name and PIN.", see="--operator and NIRAPP_PIN"
        )
    tries, last = json.loads(register.setting(_WRONG_TRIES) or "[0, 0]")
    wait = min(5 * 2 ** min(tries - FREE_TRIES, 10), LONGEST_WAIT_S) - abs(time.time() - last)
    if tries >= FREE_TRIES and wait > 0:
        raise InputError(
            "too_many_tries", "Too many wrong PINs. Try again in {wait:.0f} s.", wait=wait + 0.5
        )
    _, salt, expected = managers.get(name_key(who.name), ("", b"", b""))
    if not hmac.compare_digest(_hashed(who.pin, salt), expected):
        refusal = audit_line(who.name, "wrong PIN", "")
        register.set(_WRONG_TRIES, json.dumps([tries + 1, time.time()]), refusal)
        raise InputError("wrong_pin", "{name} is no manager, or the PIN is wrong.", name=who.name)
    if tries:
        register.set(_WRONG_TRIES, "")


def manager_names(register: Register) -> list[str]:
    return [name for name, _, _ in register.managers().values()]


def confirmed_pin(pin: str, again: str) -> str:
    if pin != again:
        raise InputError("pins_differ", "The two PINs differ. Enter them again.")
    return pin


def set_manager(register: Register, who: Actor, name: str, pin: str) -> None:
    """Add a manager, or change one's PIN."""
    require_manager(register, who)
    if not name.strip() or len(pin) < MIN_PIN_LENGTH:
        raise InputError(
            "short_pin",
            "A manager needs a name, and a PIN of at least {length} characters.",
            length=MIN_PIN_LENGTH,
        )
    salt, name = os.urandom(16), name.strip()
    register.set_manager(name, (salt, _hashed(pin, salt)), audit_line(who.name, "PIN set", name))


def remove_manager(register: Register, who: Actor, name: str) -> None:
    require_manager(register, who)
    if name_key(name) not in register.managers():
        raise InputError("no_manager", "There is no manager called {name}.", name=name)
    register.set_manager(name, None, audit_line(who.name, "manager removed", name))
