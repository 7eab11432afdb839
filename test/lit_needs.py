# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Which commands of a test this machine cannot run, and why.

A command cannot run if it names a missing program or substitution, assembles for an SM
that ptxas does not know, or reads what such a command would have written with -o, >,
tee or cp. A test whose commands depend on each other in another way needs REQUIRES.
"""

import re
import subprocess
from dataclasses import dataclass

OUTPUT = re.compile(r"(?:(?<!\S)(?:-o|-B|tee|cp \S+) +|>>? *|--create=)(?!/dev/|[-&(])(\"[^\"]*\"|[^\s;|&)]+)")
ASSEMBLES = re.compile(
    r"(?<![\w=-])(ptxas|ptxas-once|nvcc)\s|clang\+\+ (?!.*\s(-S|-E|-emit-llvm|-fsyntax-only)(\s|$))",
)


def missing(what):
    """The text of a substitution that this machine cannot provide."""
    return f"@missing {what}@"


def _names(word, command):
    return re.search(rf"(?<![\w./-]){re.escape(word)}(?![\w.-])", command)


def _is_whole(command):
    return subprocess.run(["bash", "-n", "-c", command], capture_output=True, check=False).returncode == 0


def _each_round(command):
    """The command once for each value that a `for` gives a variable."""
    yield command
    for variable, values in re.findall(r"\bfor (\w+) in ([^;]*);", command):
        for value in values.split():
            yield command.replace(f"${variable}", value)


@dataclass
class Needs:
    missing_programs: dict  # A name in a command, and what it needs.
    unknown_to_ptxas: set  # The SMs that LLVM knows and the toolkit's ptxas does not,
    unknown_to_all: set  # and those that no other ptxas knows either.

    def _unknown_sms(self, command):
        for simple in re.split(r"[;|&\n]", "\n".join(_each_round(command))):
            named = set(re.findall(r"sm_\d+[a-z]?", simple))
            if "same_kernels.py" in simple:
                yield from named & self.unknown_to_all
            elif ASSEMBLES.search(simple):
                yield from named & self.unknown_to_ptxas

    def _lacks(self, command, unwritten):
        reasons = re.findall(missing("(.*?)"), command)
        reasons += [needed for name, needed in self.missing_programs.items() if _names(name, command)]
        reasons += [f"a ptxas for {sm}" for sm in self._unknown_sms(command)]
        for file, reason in unwritten.items():
            use = _names(file, command)
            if use and not any(write.start(1) == use.start() for write in OUTPUT.finditer(command)):
                reasons += reason
        return sorted(set(reasons))

    def _runnable_start(self, command, unwritten):
        """In `cd %t && ptxas ...`, later lines still need the first half."""
        for joint in reversed([*re.finditer(" && ", command)]):
            start = command[: joint.start()]
            if not self._lacks(start, unwritten) and _is_whole(start):
                return start
        return ""

    def runnable(self, commands):
        """For each command in turn: the part of it that can run, and what the rest needs."""
        unwritten = {}
        for command in commands:
            lacks = self._lacks(command, unwritten)
            kept = self._runnable_start(command, unwritten) if lacks else command
            for file in OUTPUT.findall(kept):
                unwritten.pop(file, None)
            unwritten.update(dict.fromkeys(OUTPUT.findall(command[len(kept) :]), lacks))
            yield kept, " and ".join(lacks)
