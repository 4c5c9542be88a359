"""Put forms where a lesson asks for answers, and the drill where it is announced."""

from bs4 import BeautifulSoup, Tag

from firm.course.drills.desk import Desk
from firm.course.drills.markup import html
from firm.course.drills.progress import Progress
from firm.course.drills.widget import HOW_TO_START
from firm.course.questions import bank
from firm.course.questions.versions import Version
from firm.course.questions.worksheets import asked
from web.book.places import piece, to_root


def add_forms(page: BeautifulSoup, name: str) -> None:
    root = to_root(name)
    for holder in page.select("[data-ask]"):
        _ask(holder)
    for holder in page.select("[data-part]"):
        _add_form(holder, root, with_scratchpad=name != "index")
    for holder in page.select("[data-worksheet]"):
        setup = holder.select(".highlight-python")[0].extract()
        holder.clear()
        holder.append(piece("how_to_answer", root=root, lesson=holder["data-worksheet"]))
        holder.select("details")[0].append(setup)
    for holder in page.select("[data-lesson]"):
        (group,) = [s for s in bank.sets().values() if s.lesson == holder["data-lesson"]]
        holder.clear()  # the theme has its own link to the next page
        if not group.questions:
            holder.append(piece("mark_as_read", lesson=group.lesson))
    for holder in page.select("[data-carry]"):
        holder.append(piece("carry"))
    _add_drills(page)


def _ask(holder: Tag) -> None:
    """Ask a lesson's question on another page."""
    version, part = Version.of(holder["data-ask"])
    question = asked(version, part).removeprefix(f"**({part.id[-1]})** ")
    text = f"{version.fill(version.question.prompt)} {question}"
    folds = [("Hint", version.fill(part.hints[-1])), ("Solution", version.worked(part, {}))]
    folded = "".join(f"<details><summary>{k}</summary>{html(v, _math)}</details>" for k, v in folds)
    holder.clear()
    holder.append(BeautifulSoup(html(text, _math) + folded, "html.parser"))
    holder["data-part"] = part.id


def _math(latex: str, _: bool) -> str:
    return rf'<span class="math">\({latex}\)</span>'


def _add_form(holder: Tag, root: str, with_scratchpad: bool) -> None:
    version, part = Version.of(holder["data-part"])
    holder.attrs |= {"id": f"part-{part.id}", "data-kind": part.kind, "data-name": part.name}
    options = {}
    if part.kind == "choice":
        listed = holder.find_all("ul", recursive=False)[0].extract()
        texts = [item.decode_contents() for item in listed.select("li > p")]
        options = dict(zip(part.lettered(), texts, strict=True))
    elif part.kind == "function":
        holder.find_all(class_="highlight-python", recursive=False)[-1].decompose()
    write = holder.find_all("p", recursive=False)[-1].extract() if part.write else None
    form = piece(
        "answer", part=part, edition=version.edition(part), opening=version.opening(part),
        options=options, write=write.decode_contents() if write else "",
    )  # fmt: skip
    holder.find_all("details", recursive=False)[0].insert_before(form)

    question = version.question
    needs_working = any(other.kind != "choice" for other in question.parts)
    if with_scratchpad and needs_working and part is question.parts[-1]:
        holder.insert_after(
            piece("scratchpad", question=question, lesson=version.group.lesson, root=root)
        )


def _add_drills(page: BeautifulSoup) -> None:
    for cell in page.select(".cell"):
        if HOW_TO_START in cell.get_text():
            cell.replace_with(page.new_tag("div", attrs={"data-drill": "lesson"}))
    for holder in page.select("[data-drill]"):
        holder.clear()
        holder.append(piece("drill", menu=Desk(Progress).screen))
        for button in holder.select("button"):
            button["disabled"] = ""  # until a script takes the form over
