# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""lit's shell tests, less the RUN lines that this machine cannot run.

A test that lost a line counts as skipped, unless another of its lines fails.
"""

import re
import shlex
from pathlib import Path

import lit.formats
from lit import Test, TestRunner

from lit_needs import Needs


class ProbedShTest(lit.formats.ShTest):
    def __init__(self, needs: Needs):
        super().__init__(execute_external=True)
        self.needs = needs

    def execute(self, test, lit_config):
        script = TestRunner.parseIntegratedTestScript(test)
        if isinstance(script, Test.Result):
            return script
        folder, base = TestRunner.getTempPaths(test)
        substitutions = TestRunner.getDefaultSubstitutions(test, folder, base)
        script = TestRunner.applySubstitutions(
            script, substitutions, dict.fromkeys(test.config.available_features, True)
        )
        lines = [re.fullmatch(r"(%dbg\([^)]*?(\d+)\))(.*)", line, re.DOTALL).groups() for line in script]

        # Inputs/skips.py writes here what it finds out only while it runs.
        notes = Path(f"{base}.skips")
        notes.unlink(missing_ok=True)
        kept, skipped = [f"export SKIP_NOTES={shlex.quote(str(notes))}"], []
        for (label, number, _), (command, lacks) in zip(lines, self.needs.runnable([line[2] for line in lines])):
            if command.strip():
                kept.append(label + command)
            if lacks:
                skipped.append(f"line {number} needs {lacks}")

        result = TestRunner._runShTest(test, lit_config, True, kept, base)
        if notes.exists():
            skipped += dict.fromkeys(notes.read_text().splitlines())
        return Test.Result(Test.UNSUPPORTED, "\n".join(skipped)) if skipped and result.code == Test.PASS else result
