"""Puts motion made for one skeleton on another character.

>>> walk, hero = understudy.load("walk.fbx"), understudy.load("hero.glb")
>>> result = understudy.retarget(walk.clip(), hero)
>>> understudy.save("hero-walk.glb", result)
"""

from . import _core
from ._character import Character, Clip, JointMap, load
from ._error import Error
from ._jobs import Contact, Figure, Report, Retargeted, check, retarget, save
from ._skeleton import Skeleton

__version__: str = _core.VERSION
__all__ = [
    "Character",
    "Clip",
    "Contact",
    "Error",
    "Figure",
    "JointMap",
    "Report",
    "Retargeted",
    "Skeleton",
    "check",
    "load",
    "retarget",
    "save",
]

# Tracebacks and pickles name the public place.
for _name in __all__:
    globals()[_name].__module__ = __name__
