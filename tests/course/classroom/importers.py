"""What Canvas and Moodle would do with an upload, by the rules in their importers' source.

Canvas: lib/gradebook_importer.rb, and infer_comment_context_from_filename in its Assignment model.
Moodle: offline/importgradeslib.php and file/importziplib.php, under mod/assign/feedback.
"""

import csv
import re
import zipfile


def lines_of(path):
    text = path.read_bytes().decode("utf-8")
    assert not text.startswith("\ufeff")
    return list(csv.reader(text.splitlines()))


def canvas_grades(path, points):
    """Return (user id, assignment id) -> grade. ``points`` holds each assignment's, to be kept."""
    header, *lines = lines_of(path)
    assert len(header) > 3
    assert "Student" in header[0]
    assert "ID" in header[1]
    about_the_student = 5 if header[2:4] == ["SIS User ID", "SIS Login ID"] else 3
    assert "Section" in header[about_the_student - 1]
    found = {}
    for k, title in list(enumerate(header))[about_the_student:]:
        assignment = int(re.fullmatch(r".* \((\d+)\)", title)[1])
        for line in lines:
            assert len(line) == len(header)
            if "Points Possible" in line[0]:
                assert float(line[k]) == points[assignment]
            else:
                found[int(line[1]), assignment] = float(line[k])  # a blank would erase a grade
    return found


def canvas_comments(path, attachments):
    """Return user id -> (the name that Canvas shows, content). It must ignore no file."""
    found = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            fields = name.rpartition("/")[2].split("_")
            user, attachment = [int(field) for field in fields if field.isdigit()][:2]
            assert not fields[-1].startswith("link")
            found[user] = attachments[user, attachment], archive.read(name).decode()
    return found


def moodle_grades(path, strings):
    """Return participant id -> grade. ``strings`` are the site's words, in its own language."""
    header, *lines = lines_of(path)
    identifier, grade, _ = (header.index(strings[k]) for k in ["recordid", "grade", "modified"])
    assert all(len(line) == len(header) for line in lines)
    return {
        int(line[identifier][len(strings["hiddenuser"]) :]): float(line[grade]) for line in lines
    }


def moodle_files(path, participants):
    found = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            folder, file = name.split("/")
            _, participant, kind, plugin = folder.split("_", 4)[:4]
            assert (kind, plugin) == ("assignsubmission", "file")
            assert not file.startswith((".", "~"))
            found[participants[int(participant)]] = archive.read(name).decode()
    return found
