# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""links.py ROOT: each link between the pages has its file and its heading, and the README leads to each page."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1]).resolve()
pages = [*root.glob("*.md"), *root.glob("docs/*.md")]
faults = [
    f"the README lacks {page.name}"
    for page in root.glob("docs/*.md")
    if f"(docs/{page.name}" not in (root / "README.md").read_text()
]
for page in pages:
    for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / file if file else page
        titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if target.exists() else None
        if titles is None or (
            anchor and anchor not in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
        ):
            faults.append(f"{page.name} links to {file}#{anchor}")
sys.exit("\n".join(faults) or None)
