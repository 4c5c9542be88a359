"""What an instructor does: run the command, and read and edit the sheets."""

import csv
import subprocess
import zipfile

from click.testing import CliRunner
from students import as_bytes

from firm.course.cli import main


def firm(*args, ok=True):
    result = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
    assert (result.exit_code == 0) == ok, result.output
    return result.output


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grades(course):
    return {row["student"].removeprefix("'"): row for row in rows(course / "grades.csv")}


def edit(path, student, /, delimiter=",", **cells):
    """Change one student's row, and save as a spreadsheet would."""
    table = [row | cells if row["student"] == student else row for row in rows(path)]
    assert student in [row["student"] for row in rows(path)]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, {**table[0], **cells}, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(table)


def hand_in(folder, **students):
    folder.mkdir(exist_ok=True)
    for name, content in students.items():
        (folder / f"{name}.ipynb").write_bytes(as_bytes(content))
    return folder


def scores(course):
    return {student: row["score"] for student, row in grades(course).items()}


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return path


def through_libreoffice(path, separator=";"):
    """Open a sheet in a German LibreOffice, save it as a workbook, and save that as CSV."""
    scratch = path.parent.parent / "office"

    def convert(source, kind, *options):
        command = [
            "soffice",
            f"-env:UserInstallation={(scratch / 'profile').as_uri()}",
            "--headless",
        ]
        command += [*options, "--convert-to", kind, "--outdir", scratch, source]
        subprocess.run(
            command,
            check=True,
            capture_output=True,
            env={"LANG": "de_DE.UTF-8", "PATH": "/usr/bin:/bin"},
        )

    convert(path, "ods", "--infilter=CSV:44,34,76,1,,1033")
    convert(
        scratch / f"{path.stem}.ods",
        f"csv:Text - txt - csv (StarCalc):{ord(separator)},34,76,1,,1031",
    )
    (scratch / path.name).replace(path)
