from lcs_analysis.report import write_report
from support.frames import runs_near
from support.pages import Page

OWN = ("data:image/svg+xml", "data:application/pdf", "#")


def test_the_same_folder_gives_the_same_page(folder):
    folder.add(runs_near(3, seeds=9))
    assert write_report(folder.load()).read_bytes() == write_report(folder.load()).read_bytes()


def test_users_text_stays_text(folder):
    text = '../<script>alert("$\\x{{1}}$")</script><img src=x onerror=y>'
    folder.add(
        [*runs_near(3, rules=[(text, text, 1.0)]), text],
        env=text,
        cells="woods1",
        algorithm=text,
        record={"population": True},
        **{text: text},
    )
    page = Page(write_report(folder.load()))
    assert (page.tags.count("script"), page.tags.count("img")) == (4, len(page.figures))
    assert all(link.startswith(OWN) for link in page.links)
    assert page.texts.count(text) >= 5
    assert [path.name for path in folder.path.parent.iterdir()] == ["sweep"]
