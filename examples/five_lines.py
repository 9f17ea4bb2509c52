"""Loads, maps, retargets, checks and saves: five_lines.py CLIP CHARACTER OUTPUT"""

import sys

import understudy

walk, hero = understudy.load(sys.argv[1]), understudy.load(sys.argv[2])
print(hero.mapping.slots["leftHand"])
result = understudy.retarget(walk.clip(), hero)
print(understudy.check(result).passed)
understudy.save(sys.argv[3], result)
