from pathlib import Path

import lit.formats


class ProbedShTest(lit.formats.ShTest):
    """A test requires whatever its substitutions need; without that it is skipped."""

    def __init__(self, needs):
        super().__init__(execute_external=True)
        self.needs = needs

    def execute(self, test, lit_config):
        lines = Path(test.getSourcePath()).read_text().splitlines()
        commands = " ".join(line for line in lines if "RUN:" in line and "%if" not in line)
        test.requires += sorted(
            {feature for name, features in self.needs.items() if name in commands for feature in features}
        )
        return super().execute(test, lit_config)
