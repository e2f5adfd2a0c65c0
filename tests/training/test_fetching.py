"""`fetch`, from local repositories. The fixture `data` runs it too, so every reader's test reads what it wrote."""

import subprocess
import tarfile

from screen.corpora import sources
from screen.corpora.fetching import fetched
from tests.support.cluster import assert_one_line_error, run


def test_only_commercial_corpora_come_unless_asked_and_none_comes_twice(host, tmp_path):
    command = ["fetch", tmp_path, "--host", host.as_uri(), "--latest"]
    assert "AMI Meeting Corpus (CC BY 4.0)" in run(*command).stdout
    assert not [*tmp_path.glob("sw*"), *tmp_path.glob("atis*")]
    with tarfile.open(tmp_path / "rev.tar.xz") as archive:
        assert all(name.endswith(".nlp") for name in archive.getnames())
    (tmp_path / "clinc/train.tsv").unlink()
    assert run(*command).stdout == "CLINC150 (CC BY 3.0)\n"
    assert (tmp_path / "clinc/train.tsv").read_text().splitlines()[::3] == ["label\ttext", "banking\tpay my bill"]


def test_the_named_commit_is_taken_and_not_a_later_one(host, tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=tmp_path, text=True).strip()

    git("clone", "-q", host / "clinc/oos-eval", ".")
    published = git("rev-parse", "HEAD")
    (tmp_path / "data/domains.json").write_text("{}")
    git("commit", "-qam", "Spoil the domains")
    ((_, table),) = fetched(
        sources.CLINC._replace(repository=tmp_path.name, commit=published), tmp_path.parent.as_uri()
    )
    assert b"banking" in table


def test_a_repository_without_that_commit_is_named(host, tmp_path):
    assert_one_line_error(run("fetch", tmp_path, "--host", host.as_uri()), "AMI Meeting Corpus could not be fetched")
    assert not list(tmp_path.iterdir())
