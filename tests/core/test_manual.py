"""The manual's links and pictures lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = sorted(
    page
    for pattern in ("README.md", "OFFRAMP.md", "docs/*.md", "corpus/README.md")
    for page in ROOT.glob(pattern)
)


def local_links(page):
    return re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_each_link_leads_to_a_file_and_its_heading(page):
    for link in local_links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_each_page_and_picture_is_linked():
    linked = {
        (page.parent / link.partition("#")[0]).resolve() for page in PAGES for link in local_links(page)
    }
    assert {path.resolve() for kind in ("md", "svg") for path in ROOT.glob(f"docs/*.{kind}")} <= linked


@pytest.mark.parametrize("name", ["architecture", "internals", "reader"])
def test_each_source_file_that_a_page_names_exists(name):
    named = re.findall(r"`([\w/]+/[\w/]+\.py)`", (ROOT / f"docs/{name}.md").read_text(encoding="utf-8"))
    places = (ROOT, ROOT / "homebase", ROOT / "homebase/agent")
    missing = [path for path in named if not any((place / path).exists() for place in places)]
    assert named and [path for path in missing if "DOMAIN" not in path] == []
