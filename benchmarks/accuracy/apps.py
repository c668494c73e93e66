"""Applications with a comment `@bad CLASS[|CLASS] [severity]: why` on each defect. Any other row is a false alarm."""

import re
from collections import Counter

from benchmarks.accuracy.product import answers, share, shown_rows

DEFECT = re.compile(r"@bad (?P<classes>[\w|-]+)(?: (?P<severity>high|medium|low))?:")


def defects_in(folder):
    for file in sorted(each for each in folder.rglob("*") if each.is_file()):
        for line, text in enumerate(file.read_text("utf-8", "replace").split("\n"), start=1):
            if mark := DEFECT.search(text):
                yield file.relative_to(folder).as_posix(), line, mark["classes"].split("|"), mark["severity"]


def score(folders):
    total = Counter()
    for folder in folders:
        unmatched = shown_rows("scan", folder)
        total["rows"] += len(unmatched)
        for path, line, classes, severity in defects_in(folder):
            total["defects"] += 1
            row = next((each for each in unmatched if answers(each, classes, path, line, line)), None)
            if row is None:
                print(f"{folder.name}: missed {path}:{line} {'|'.join(classes)}")
                continue
            unmatched.remove(row)
            total.update(shown=1, confirmed=row["status"] == "finding")
            total.update(graded=bool(severity), agreed=row["severity"] == severity)
        for row in unmatched:
            print(f"{folder.name}: false {row['path']}:{row['line']} {row['class']}")
    print(f"shown {share(total['shown'], total['defects'])}, confirmed {share(total['confirmed'], total['defects'])}")
    print(f"precision {share(total['shown'], total['rows'])}, severity {share(total['agreed'], total['graded'])}")
